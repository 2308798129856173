package io.lakegraph.match;

import io.lakegraph.expr.Expr;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The moves that match part of a pattern, as a list that is linked from the last one back.
 *
 * @param filters the conditions to apply after the last move
 * @param bound the symbols that are matched
 * @param counted those of them that were counted and not listed
 * @param cost about the nanoseconds that all the moves take
 */
record Order(
    @Nullable Order previous,
    Move move,
    List<Expr> filters,
    BitSet bound,
    BitSet counted,
    double rows,
    double cost) {
  /** The prefix of this order whose last move bound a symbol. */
  Order binding(int symbol) {
    Order order = this;
    while (order.previous != null && order.previous.bound.get(symbol)) {
      order = order.previous;
    }
    return order;
  }
}
