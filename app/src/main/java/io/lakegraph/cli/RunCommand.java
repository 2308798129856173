package io.lakegraph.cli;

import io.lakegraph.connectors.text.CsvDialect;
import io.lakegraph.connectors.text.CsvFormatter;
import io.lakegraph.connectors.text.JsonFormatter;
import io.lakegraph.session.ResultHandler;
import io.lakegraph.session.Session;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Runs scripts in one session, printing results to standard output and all else to errors. */
final class RunCommand {
  private static final int TIMING_TEXT_LENGTH = 60;

  private final RunOptions options;
  private final Terminal terminal;
  private final Interruption interruption;

  RunCommand(RunOptions options, Terminal terminal, Interruption interruption) {
    this.interruption = interruption;
    this.options = options;
    this.terminal = terminal;
  }

  void run(List<Script> scripts) {
    options.jars().forEach(Session::addJar);
    try (Session session = Session.open(options.warehouse());
        ProgressBar bar = new ProgressBar(terminal, session::progress)) {
      interruption.cancels(session);
      options.settings().forEach(session::set);
      List<Session.Prepared> statements = new ArrayList<>();
      for (Script script : scripts) {
        statements.addAll(session.parse(script.name(), script.text()));
      }
      session.prepare(statements);
      for (Session.Prepared statement : statements) {
        interruption.check();
        bar.restart();
        execute(session, statement);
      }
    }
  }

  private void execute(Session session, Session.Prepared statement) {
    long start = System.nanoTime();
    String summary = session.execute(statement, printer());
    long nanos = System.nanoTime() - start;
    if (!summary.isEmpty()) {
      terminal.err().println(summary);
    }
    if (options.timing()) {
      BigDecimal seconds = BigDecimal.valueOf(nanos / 1_000_000, 3);
      terminal.err().println(seconds.toPlainString() + " s  " + beginning(statement.text()));
    }
  }

  private ResultHandler printer() {
    return new ResultPrinter(
        terminal.out(),
        columns ->
            switch (options.format()) {
              case "csv" -> new CsvFormatter(columns, CsvDialect.WITH_HEADER);
              case "jsonl" -> new JsonFormatter(columns);
              default -> new TableFormatter(columns);
            });
  }

  private static String beginning(String statement) {
    String line = statement.strip().replaceAll("\\s+", " ");
    return line.codePointCount(0, line.length()) <= TIMING_TEXT_LENGTH
        ? line
        : line.substring(0, line.offsetByCodePoints(0, TIMING_TEXT_LENGTH)) + "...";
  }
}
