package io.lakegraph.match;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Symbol;
import io.lakegraph.match.operator.VertexFilter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A move that is being put together, to be added to an order. */
final class Candidate {
  /** The rows after the move, before the conditions that it does not apply itself. */
  double rows;

  double cost;

  private final Problem problem;
  private final Order order;
  private final BitSet bound;
  private final BitSet counted;
  private final List<Condition> applied = new ArrayList<>();
  private final List<Expr> filters = new ArrayList<>();

  Candidate(Problem problem, Order order) {
    this.problem = problem;
    this.order = order;
    bound = (BitSet) order.bound().clone();
    counted = (BitSet) order.counted().clone();
    rows = order.rows();
  }

  void bind(Symbol symbol) {
    bound.set(problem.query.number(symbol));
  }

  void bindAll(Order part) {
    bound.or(part.bound());
    counted.or(part.counted());
  }

  /** Binds a symbol that gets no column. */
  void count(Symbol symbol) {
    bind(symbol);
    counted.set(problem.query.number(symbol));
  }

  boolean isBound(Symbol symbol) {
    return bound.get(problem.query.number(symbol));
  }

  /** Notes conditions that the move applies itself. */
  void applies(List<Condition> conditions) {
    applied.addAll(conditions);
  }

  /**
   * Binds a vertex that the rows reach over an edge. What it has to meet becomes a bit set, which
   * is returned, if it must or if that is cheaper than testing the rows.
   */
  @Nullable VertexFilter reach(QueryGraph.Edge edge, Symbol vertex, boolean mustUseBitSet) {
    bind(vertex);
    VertexFilter filter = problem.filter(edge, vertex);
    if (filter == null) {
      return null;
    }
    double visits = rows;
    rows *= problem.labels.share(edge, vertex);
    if (!mustUseBitSet && visits * (Costs.ROW + Costs.CONDITION) < problem.filterCost(vertex)) {
      if (problem.labels.needsCheck(edge, vertex)) {
        filters.add(LabelTest.call(problem.graph, vertex, problem.labels.of(vertex)));
      }
      return null;
    }
    List<Condition> own = problem.ownConditions(vertex);
    applies(own);
    cost += problem.filterCost(vertex);
    rows *= Condition.selectivity(own);
    return filter;
  }

  /** The conditions that the move makes ready and does not apply itself. */
  List<Condition> ready() {
    List<Condition> ready = new ArrayList<>();
    for (Condition condition : problem.conditions) {
      if (contains(bound, condition.needs)
          && !contains(order.bound(), condition.needs)
          && !applied.contains(condition)) {
        ready.add(condition);
      }
    }
    return ready;
  }

  Order finish(Move move) {
    List<Condition> ready = ready();
    filters.addAll(Condition.expressions(ready));
    double total = order.cost() + cost + rows * (Costs.ROW + filters.size() * Costs.CONDITION);
    double left = Math.min(rows * Condition.selectivity(ready), Float.MAX_VALUE);
    return new Order(order, move, filters, bound, counted, left, total);
  }

  static boolean contains(BitSet set, BitSet subset) {
    for (int i = subset.nextSetBit(0); i >= 0; i = subset.nextSetBit(i + 1)) {
      if (!set.get(i)) {
        return false;
      }
    }
    return true;
  }
}
