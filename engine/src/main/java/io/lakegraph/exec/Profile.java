package io.lakegraph.exec;

import io.lakegraph.data.Batch;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Stopwatch;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows that one operator gave, and the time that all threads spent in that operator alone. */
final class Profile {
  private final Stopwatch stopwatch = new Stopwatch();
  private final AtomicLong rows = new AtomicLong();
  private volatile boolean ran;

  Flow measure(Flow flow) {
    return consumers -> {
      ran = true;
      Stopwatch caller = Stopwatch.switchTo(stopwatch);
      try {
        flow.run(worker -> new Meter(caller, under(caller, () -> consumers.apply(worker))));
      } finally {
        Stopwatch.switchTo(caller);
      }
    };
  }

  private static <T> T under(@Nullable Stopwatch stopwatch, Supplier<T> work) {
    Stopwatch before = Stopwatch.switchTo(stopwatch);
    try {
      return work.get();
    } finally {
      Stopwatch.switchTo(before);
    }
  }

  String describe() {
    if (!ran) {
      return "not run";
    }
    String unit = rows.get() == 1 ? "row" : "rows";
    return String.format(Locale.ROOT, "%,d %s, %.1f ms", rows.get(), unit, stopwatch.nanos() / 1e6);
  }

  /** Counts the rows, and charges the consumer's time to the operator that it belongs to. */
  private final class Meter implements BatchConsumer {
    private final @Nullable Stopwatch owner;
    private final BatchConsumer out;

    Meter(@Nullable Stopwatch owner, BatchConsumer out) {
      this.owner = owner;
      this.out = out;
    }

    @Override
    public boolean accept(Batch batch) {
      rows.addAndGet(batch.size());
      return under(owner, () -> out.accept(batch));
    }

    @Override
    public void finish() {
      Stopwatch before = Stopwatch.switchTo(owner);
      out.finish();
      Stopwatch.switchTo(before);
    }
  }
}
