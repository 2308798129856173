package io.lakegraph.match.operator;

import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.Job;
import java.util.List;
import java.util.function.Supplier;

/** A part of a pattern whose matches can be counted, given its bound ends, without listing them. */
public sealed interface Shape permits Chain, Tree {
  /** The counting of one worker. */
  interface Counter {
    /** The number of matches for each row, from one array of vertices for each end. */
    long[] count(long[][] ends, int rows);
  }

  List<Symbol> ends();

  /**
   * Builds what all workers share, and gives the source of their counters.
   *
   * @param anyIsEnough whether a counter may stop at the first match
   */
  Supplier<Counter> prepare(Job job, boolean anyIsEnough);
}
