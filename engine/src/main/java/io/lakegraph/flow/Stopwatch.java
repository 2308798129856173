package io.lakegraph.flow;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The time that threads have spent on one thing. A thread runs at most one stopwatch; its helpers
 * take over that one, and waiting for them does not count.
 */
public final class Stopwatch {
  private static final ThreadLocal<@Nullable Lap> LAP = new ThreadLocal<>();

  private final AtomicLong nanos = new AtomicLong();

  private record Lap(Stopwatch stopwatch, long startNanos) {}

  /** Stops this thread's stopwatch, which it returns, and starts another. */
  public static @Nullable Stopwatch switchTo(@Nullable Stopwatch next) {
    Lap lap = LAP.get();
    if (lap == null && next == null) {
      return null;
    }
    long now = System.nanoTime();
    LAP.set(next == null ? null : new Lap(next, now));
    if (lap == null) {
      return null;
    }
    lap.stopwatch.nanos.addAndGet(now - lap.startNanos);
    return lap.stopwatch;
  }

  static @Nullable Stopwatch running() {
    Lap lap = LAP.get();
    return lap == null ? null : lap.stopwatch;
  }

  public long nanos() {
    return nanos.get();
  }
}
