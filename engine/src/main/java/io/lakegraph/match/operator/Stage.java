package io.lakegraph.match.operator;

import io.lakegraph.flow.BatchConsumer;

/** The consumer of an operator that holds no rows back between batches. */
abstract class Stage implements BatchConsumer {
  final BatchConsumer out;

  Stage(BatchConsumer out) {
    this.out = out;
  }

  @Override
  public final void finish() {
    out.finish();
  }
}
