package io.lakegraph.benchmarks;

import java.util.Arrays;
import java.util.List;

/**
 * An algorithm's time on one engine.
 *
 * @param answer the numbers that are checked; none if it was stopped, and the time is a lower bound
 */
record Timing(double seconds, List<Double> answer) {
  static final String STOPPED = "stopped";

  /** Reads the reply of an {@link AlgorithmServer}. */
  static Timing parse(String reply, double limit) {
    if (reply.equals(STOPPED)) {
      return new Timing(limit, List.of());
    }
    List<Double> numbers = Arrays.stream(reply.split(" ")).map(Double::valueOf).toList();
    return new Timing(numbers.get(0), numbers.subList(1, numbers.size()));
  }

  boolean wasStopped() {
    return answer.isEmpty();
  }

  /** A run that ended counts before one that was stopped. */
  Timing orFaster(Timing other) {
    return !other.wasStopped() && (wasStopped() || other.seconds < seconds) ? other : this;
  }
}
