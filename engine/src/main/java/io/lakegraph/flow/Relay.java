package io.lakegraph.flow;

import io.lakegraph.data.Batch;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A consumer that passes what it makes of each batch on to another, and finishes that one. */
public final class Relay implements BatchConsumer {
  private final BatchConsumer out;
  private final Predicate<Batch> step;

  /** The step gives its batches to {@code out}, and returns false as soon as that does. */
  public Relay(BatchConsumer out, Predicate<Batch> step) {
    this.out = out;
    this.step = step;
  }

  /** Turns each batch into one that may be empty. Each worker gets a function of its own. */
  public static Flow map(Flow input, Supplier<UnaryOperator<Batch>> functions) {
    return consumers ->
        input.run(
            worker -> {
              BatchConsumer out = consumers.apply(worker);
              UnaryOperator<Batch> function = functions.get();
              return new Relay(
                  out,
                  batch -> {
                    Batch mapped = function.apply(batch);
                    return mapped.size() == 0 || out.accept(mapped);
                  });
            });
  }

  @Override
  public boolean accept(Batch batch) {
    return step.test(batch);
  }

  @Override
  public void finish() {
    out.finish();
  }
}
