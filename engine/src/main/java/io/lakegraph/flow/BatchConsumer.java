package io.lakegraph.flow;

import io.lakegraph.data.Batch;

/** Takes the batches of one worker. It is called from that worker's thread alone. */
@FunctionalInterface
public interface BatchConsumer {
  /**
   * Takes a batch of at least one row, which it may keep. False means that no later row is wanted:
   * this worker stops at once, and the others may stop after their current morsels.
   */
  boolean accept(Batch batch);

  /** Called once after the worker's last batch, unless the flow has failed. */
  default void finish() {}
}
