package io.lakegraph.benchmarks;

import io.lakegraph.connector.Options;
import io.lakegraph.error.LakegraphException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The command line.
 *
 * @param data a folder of tables that are already made, or null to make them under {@code work}
 */
record Settings(
    Path root,
    List<String> names,
    String size,
    List<String> engines,
    int runs,
    Duration warmUp,
    Duration timeout,
    Path work,
    @Nullable Path data) {
  static final String LAKEGRAPH = "lakegraph";
  static final String USAGE =
      """
      Usage: benchmarks/run [OPTION]... NAME...

      NAME is a workload (friends/job), a data set (lsqb), or all.

        --size SIZE       tiny, xs, s or m (default: s)
        --peers LIST      of duckdb, kuzu and spark, or none (default: all three)
        --runs N          timed runs, of which the median counts (default: 3)
        --warm-up S       seconds of untimed runs before those, at least one (default: 2)
        --timeout S       seconds before an engine is stopped (default: 300)
        --work DIR        for data, databases and output (default: target/benchmarks)
        --data DIR        tables that are already made, for a single data set

      Workloads:
      """;

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "--size",
          "s",
          "--peers",
          "duckdb,kuzu,spark",
          "--runs",
          "3",
          "--warm-up",
          "2",
          "--timeout",
          "300",
          "--work",
          "",
          "--data",
          "");

  static Settings parse(Path root, List<String> arguments) {
    Map<String, String> given = new HashMap<>(DEFAULTS);
    List<String> names = new ArrayList<>();
    Iterator<String> rest = arguments.iterator();
    while (rest.hasNext()) {
      String argument = rest.next();
      if (!argument.startsWith("-")) {
        names.add(argument);
      } else if (DEFAULTS.containsKey(argument)) {
        given.put(argument, rest.hasNext() ? rest.next() : "");
      } else {
        throw LakegraphException.unknown("option", argument, DEFAULTS.keySet());
      }
    }
    Options options = new Options(given);
    List<String> engines = new ArrayList<>(List.of(LAKEGRAPH));
    for (String peer : options.require("--peers").split(",", 0)) {
      if (!List.of("none", "duckdb", "kuzu", SparkPeer.NAME).contains(peer)) {
        throw options.invalid("--peers", "Choose from: duckdb, kuzu, spark, none.");
      }
      engines.add(peer);
    }
    engines.remove("none");
    String work = options.require("--work");
    String data = options.require("--data");
    return new Settings(
        root,
        names,
        options.require("--size"),
        engines,
        Math.max(1, (int) options.getLong("--runs", 0)),
        Duration.ofSeconds(options.getLong("--warm-up", 0)),
        Duration.ofSeconds(options.getLong("--timeout", 0)),
        work.isEmpty() ? root.resolve("target/benchmarks") : Path.of(work).toAbsolutePath(),
        data.isEmpty() ? null : Path.of(data).toAbsolutePath());
  }

  boolean selects(Workload workload) {
    return names.stream().anyMatch(name -> selects(name, workload));
  }

  static boolean selects(String name, Workload workload) {
    return name.equals("all")
        || workload.name().equals(name)
        || workload.name().startsWith(name + "/");
  }
}
