package io.lakegraph.session;

import io.lakegraph.data.Batch;
import io.lakegraph.flow.BatchConsumer;
import java.util.List;
import java.util.function.UnaryOperator;

/** Gives each batch, or some of its columns, to several writers in turn. */
final class FanOut implements BatchConsumer {
  private final List<BatchConsumer> writers;
  private final UnaryOperator<Batch> view;

  private FanOut(List<BatchConsumer> writers, UnaryOperator<Batch> view) {
    this.writers = writers;
    this.view = view;
  }

  static BatchConsumer of(List<BatchConsumer> writers) {
    return new FanOut(writers, UnaryOperator.identity());
  }

  static BatchConsumer selecting(int[] columns, BatchConsumer writer) {
    return new FanOut(List.of(writer), batch -> batch.select(columns));
  }

  @Override
  public boolean accept(Batch batch) {
    boolean wantsMore = true;
    for (BatchConsumer writer : writers) {
      wantsMore &= writer.accept(view.apply(batch));
    }
    return wantsMore;
  }

  @Override
  public void finish() {
    writers.forEach(BatchConsumer::finish);
  }
}
