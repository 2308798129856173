package io.lakegraph.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Times statements in one engine that has loaded a data set. */
final class WarmTrials implements AutoCloseable {

  private final DataSet set;
  private final String engine;
  private final Settings settings;
  private final Scratch scratch;
  private @Nullable Child loaded;
  private int passCount;

  WarmTrials(DataSet set, String engine, Settings settings, Scratch scratch) {
    this.set = set;
    this.engine = engine;
    this.settings = settings;
    this.scratch = scratch;
  }

  Measurement run(Workload workload) throws IOException {
    try {
      return measure(load(), workload);
    } catch (EngineFailure e) {
      close();
      // The time allowed was for one draw, so it bounds their mean only when shared out.
      return new Measurement(
          e.secondsWaited() / draws(workload), null, String.valueOf(e.getMessage()), 0, 0);
    }
  }

  private static int draws(Workload workload) {
    return Integer.parseInt(workload.heading().attribute("draws", "1"));
  }

  private Child load() throws IOException, EngineFailure {
    if (loaded == null) {
      Scratch.empty(scratch.store());
      loaded = new Child(Child.server(engine, false, settings, scratch), settings, scratch);
      try {
        loaded.run(scratch.expand(set.load(engine)));
      } catch (EngineFailure e) {
        // A load that runs out of time says nothing about the query's.
        throw new EngineFailure("its load failed: " + e.getMessage());
      }
    }
    return loaded;
  }

  /** The scripts of the warm-up, then of each timed run. No run repeats another's parameters. */
  private List<List<String>> passes(Workload workload) {
    String script = scratch.expand(workload.script(engine));
    String query = workload.text("parameters", "");
    if (query == null) {
      return Collections.nCopies(settings.runs() + 1, List.of(script));
    }
    int draws = draws(workload);
    List<List<Object>> rows =
        Generator.query(scratch.expand(query) + " LIMIT " + draws * (settings.runs() + 1));
    List<List<String>> passes = new ArrayList<>();
    for (int pass = 0; pass <= settings.runs(); pass++) {
      List<String> scripts = new ArrayList<>();
      for (int draw = pass * draws; draw < (pass + 1) * draws; draw++) {
        List<Object> row = rows.get(draw % rows.size());
        scripts.add(
            Section.expand(
                script,
                Map.of("a", row.get(0).toString(), "b", row.get(row.size() - 1).toString())));
      }
      passes.add(scripts);
    }
    return passes;
  }

  private Measurement measure(Child child, Workload workload) throws IOException, EngineFailure {
    List<List<String>> passes = passes(workload);
    String check = workload.text("check", "");
    long start = System.nanoTime();
    do {
      pass(child, passes.get(0), check);
    } while (System.nanoTime() - start < settings.warmUp().toNanos());
    List<Double> seconds = new ArrayList<>();
    Answer answer = Answer.EMPTY;
    for (List<String> scripts : passes.subList(1, passes.size())) {
      Measurement pass = pass(child, scripts, check);
      seconds.add(pass.amount());
      answer = answer.plus(requireNonNull(pass.answer()));
    }
    return Measurement.of(
        Measurement.middle(seconds), new Answer(answer.rows() / settings.runs(), answer.hash()));
  }

  /**
   * The mean time of the scripts. Their answer is the check's rows, or else the files that they
   * write, if they write any.
   */
  private Measurement pass(Child child, List<String> scripts, @Nullable String check)
      throws IOException, EngineFailure {
    Scratch.empty(scratch.out());
    passCount++;
    double seconds = 0;
    Answer rows = Answer.EMPTY;
    for (String script : scripts) {
      Measurement one =
          child.run(Section.expand(script, Map.of("pass", String.valueOf(passCount))));
      seconds += one.amount();
      rows = rows.plus(requireNonNull(one.answer()));
    }
    Answer files =
        check == null
            ? Answer.ofFiles(scratch.out())
            : Generator.query(scratch.expand(check)).stream()
                .map(Answer::ofRow)
                .reduce(Answer.EMPTY, Answer::plus);
    return Measurement.of(seconds / scripts.size(), files.rows() > 0 ? files : rows);
  }

  @Override
  public void close() {
    if (loaded != null) {
      loaded.close();
      loaded = null;
    }
  }
}
