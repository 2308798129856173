package io.lakegraph.session;

import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.error.Position;
import io.lakegraph.error.Secrets;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.Progress;
import io.lakegraph.sql.Parser;
import io.lakegraph.store.Warehouse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on a warehouse, one after another. It keeps the settings, the graph in use, and
 * the tables and graphs that last only as long as it does. For one thread, but for {@link #cancel}
 * and {@link #progress}.
 */
public final class Session implements AutoCloseable {
  private final SessionState state;
  private final Map<String, String> variables = new HashMap<>();
  private volatile @Nullable Job running;

  /** A statement that has been parsed and can be run any number of times. */
  public static final class Prepared {
    private final Parser.Parsed parsed;

    private Prepared(Parser.Parsed parsed) {
      this.parsed = parsed;
    }

    /** The statement as the script has it, with any secrets masked. */
    public String text() {
      return Secrets.mask(parsed.text());
    }
  }

  private Session(Warehouse warehouse) {
    this.state = new SessionState(warehouse);
  }

  /** The folder is created when something is first stored in it. */
  public static Session open(Path warehouse) {
    return new Session(Warehouse.open(warehouse));
  }

  /** Gives a setting, and the value of <code>${key}</code> in the scripts parsed from now on. */
  public void set(String key, String value) {
    variables.put(key, value);
    state.settings().set(key, value);
  }

  /** The file name is the one that errors show. */
  public List<Prepared> parse(String fileName, String script) {
    return Parser.script(fileName, script, variables).stream().map(Prepared::new).toList();
  }

  /** Starts loading, on other threads, the libraries that the statements are going to need. */
  public void prepare(List<Prepared> statements) {
    WarmUp.start(
        statements.stream().map(prepared -> prepared.parsed.statement()).toList(),
        state.settings().options());
  }

  /** Runs a statement, gives any rows to the handler, and returns a summary, which may be empty. */
  public String execute(Prepared statement, ResultHandler handler) {
    Position at = statement.parsed.at();
    try {
      Job job = state.settings().newJob();
      running = job;
      try (Run run = new Run(state, job)) {
        return Statements.execute(run, statement.parsed.statement(), handler);
      }
    } catch (LakegraphException e) {
      throw e.at(at);
    } catch (StackOverflowError e) {
      throw new LakegraphException(
              ErrorCode.LIMIT_EXCEEDED,
              "the statement, with its views, nests too deep",
              "Split the statement.")
          .at(at);
    } finally {
      running = null;
    }
  }

  /** Runs a script, and returns the rows of its last statement. */
  public Result query(String script) {
    Result.Collector collector = new Result.Collector();
    for (Prepared statement : parse("query", script)) {
      collector = new Result.Collector();
      execute(statement, collector);
    }
    return collector.result();
  }

  /** Makes the running statement, if there is one, fail soon and change nothing. */
  public void cancel() {
    Job job = running;
    if (job != null) {
      job.cancel();
    }
  }

  /** What the running statement is doing, or null between statements. */
  public @Nullable Progress progress() {
    Job job = running;
    return job == null ? null : job.progress();
  }

  @Override
  public void close() {
    cancel();
  }
}
