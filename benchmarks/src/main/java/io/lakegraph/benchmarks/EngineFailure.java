package io.lakegraph.benchmarks;

import java.time.Duration;

/** An engine gave an error, died or ran out of time. The other engines go on. */
final class EngineFailure extends Exception {
  private static final long serialVersionUID = 1;

  private final double secondsWaited;

  EngineFailure(String message) {
    super(message);
    secondsWaited = 0;
  }

  EngineFailure(Duration timeout) {
    super("timed out");
    secondsWaited = (double) timeout.toSeconds();
  }

  /** Positive only for a time-out. */
  double secondsWaited() {
    return secondsWaited;
  }
}
