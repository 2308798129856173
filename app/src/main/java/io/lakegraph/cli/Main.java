package io.lakegraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegraph.connector.Connector;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;

/** The {@code lakegraph} command. */
public final class Main {
  private static final int SUCCESS = 0;
  private static final int FAILED_STATEMENT = 1;
  private static final int WRONG_CALL = 2;

  private static final String USAGE =
      """
      Usage: lakegraph run [OPTION]... FILE...

      Runs scripts of SQL and GQL, in order, in one session. The file - is standard input.

        --warehouse DIR    where graphs and definitions are kept (default: ./warehouse)
        --set KEY=VALUE    a setting, and the value of ${KEY} in scripts; may be repeated
        --jar FILE         a jar with functions or connectors; may be repeated
        --format FORMAT    how queries are printed: table (default), csv or jsonl
        --timing           print each statement's seconds to standard error
        -h, --help         print this help
        --version          print the version
      """;

  private Main() {}

  public static void main(String[] arguments) {
    findConnectorsEarly();
    System.setProperty("java.util.logging.SimpleFormatter.format", "warning: %5$s%n");
    Terminal terminal =
        new Terminal(
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            System.getProperty("lakegraph.terminals", ""));
    System.setOut(new PrintStream(terminal.out(), false, UTF_8));
    System.setErr(terminal.err());
    // What fails in the background fails again in the statement that needs it, and is shown there.
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> Failures.trace(failure, terminal.err()));
    int status;
    try (Interruption interruption = new Interruption()) {
      status = run(List.of(arguments), terminal, interruption);
    }
    System.exit(status);
  }

  /** The search opens every jar, which another core can do while the scripts are parsed. */
  private static void findConnectorsEarly() {
    Thread thread =
        new Thread(
            () -> ServiceLoader.load(Connector.class).forEach(Connector::optionNames),
            "lakegraph-connectors");
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns the exit status. */
  private static int run(List<String> arguments, Terminal terminal, Interruption interruption) {
    try {
      if (arguments.contains("--help")
          || arguments.contains("-h")
          || arguments.equals(List.of("help"))) {
        terminal.out().write(USAGE.getBytes(UTF_8));
      } else if (arguments.equals(List.of("--version"))) {
        String version = Main.class.getPackage().getImplementationVersion();
        terminal
            .out()
            .write(
                ("lakegraph " + Objects.toString(version, "(unpackaged)") + "\n").getBytes(UTF_8));
      } else if (arguments.isEmpty()) {
        terminal.err().print(USAGE);
        return WRONG_CALL;
      } else if (arguments.get(0).equals("run")) {
        RunOptions options = RunOptions.parse(arguments.subList(1, arguments.size()));
        new RunCommand(options, terminal, interruption)
            .run(Script.readAll(options.files(), System.in));
      } else {
        throw new WrongCall(
            "unknown command '" + arguments.get(0) + "'", "To run a script: lakegraph run FILE");
      }
      return SUCCESS;
    } catch (WrongCall e) {
      terminal.err().println("lakegraph: " + e.getMessage());
      return WRONG_CALL;
    } catch (IOException
        | RuntimeException
        | VirtualMachineError
        | LinkageError
        | AssertionError e) {
      // A reader such as `head` that has seen enough needs no explanation.
      if (!terminal.isPipeClosed()) {
        terminal.err().println(Failures.describe(e));
        Failures.trace(e, terminal.err());
      }
      return FAILED_STATEMENT;
    }
  }
}
