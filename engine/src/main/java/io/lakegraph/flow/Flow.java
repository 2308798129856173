package io.lakegraph.flow;

import java.util.function.Function;

/**
 * Rows that are pushed, in parallel, to one consumer for each worker. An operator that streams
 * wraps its input's consumers; one that must see all rows runs its input, then starts a new flow.
 */
@FunctionalInterface
public interface Flow {
  /**
   * Returns when every row was delivered or no consumer wants more. The factory is called on the
   * workers' threads, at most once for each worker, and perhaps never if there are no rows. A flow
   * may be run again, and then gives its rows again.
   */
  void run(Function<Worker, BatchConsumer> consumers);
}
