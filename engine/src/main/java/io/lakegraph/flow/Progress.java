package io.lakegraph.flow;

import java.util.concurrent.atomic.AtomicLong;

/** What a job is doing now, for a display that polls from another thread. */
public final class Progress {
  private volatile Step current = new Step("planning", 0);

  /** An activity with a known number of pieces. */
  public static final class Step {
    private final String activity;
    private final long total;
    private final AtomicLong done = new AtomicLong();

    private Step(String activity, long total) {
      this.activity = activity;
      this.total = total;
    }

    public void advance() {
      done.incrementAndGet();
    }

    public String activity() {
      return activity;
    }

    /** From 0 to 1. */
    public double fraction() {
      return total == 0 ? 0 : Math.min(1, (double) done.get() / total);
    }
  }

  public Step start(String activity, long total) {
    Step step = new Step(activity, total);
    current = step;
    return step;
  }

  public Step current() {
    return current;
  }
}
