package io.lakegraph.benchmarks;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one engine did on one workload.
 *
 * @param amount seconds or, for size on disk, bytes; after a time-out, the time allowed
 * @param answer null if the engine did not finish
 * @param failure empty, "timed out", or the engine's error
 * @param peakBytes the process's largest resident size, or 0 if that was not measured
 * @param rawWriteSeconds the time to write as many bytes of no content, or 0 if not measured
 */
record Measurement(
    double amount,
    @Nullable Answer answer,
    String failure,
    long peakBytes,
    double rawWriteSeconds) {
  static Measurement of(double amount, Answer answer) {
    return new Measurement(amount, answer, "", 0, 0);
  }

  static Measurement failed(EngineFailure failure) {
    return new Measurement(
        failure.secondsWaited(), null, String.valueOf(failure.getMessage()), 0, 0);
  }

  /** The median time of several runs and their highest peak. They must have one answer. */
  static Measurement median(List<Measurement> runs) {
    if (runs.stream().map(Measurement::answer).distinct().count() > 1) {
      return failed(new EngineFailure("its runs gave different answers"));
    }
    return new Measurement(
        middle(runs.stream().map(Measurement::amount).toList()),
        runs.get(0).answer(),
        "",
        runs.stream().mapToLong(Measurement::peakBytes).max().orElse(0),
        middle(runs.stream().map(Measurement::rawWriteSeconds).toList()));
  }

  static double middle(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
