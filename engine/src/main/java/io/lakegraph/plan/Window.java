package io.lakegraph.plan;

import io.lakegraph.expr.Symbol;
import java.util.List;

/** Adds a column for each call, computed over a frame of the row's partition. */
public record Window(
    PlanNode input,
    List<Symbol> partition,
    List<SortKey> order,
    Frame frame,
    List<AggregateCall> calls)
    implements UnaryNode {
  /** What a frame's distances count: rows, values of the one order key, or groups of peers. */
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /**
   * The rows that a call sees. The ends are signed distances from the current row, negative for
   * PRECEDING and infinite for UNBOUNDED. A RANGE is in the key's stored unit: days for a DATE,
   * microseconds for a TIMESTAMP.
   */
  public record Frame(Unit unit, double start, double end) {
    public static final Frame DEFAULT = new Frame(Unit.RANGE, Double.NEGATIVE_INFINITY, 0);
  }

  @Override
  public List<Symbol> outputs() {
    return Plans.concat(input.outputs(), calls.stream().map(AggregateCall::output).toList());
  }

  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new Window(newInput, partition, order, frame, calls);
  }

  @Override
  public String describe() {
    return "Window "
        + Plans.listed(calls)
        + (partition.isEmpty() ? "" : " by " + Plans.listed(partition))
        + (order.isEmpty() ? "" : " ordered by " + Plans.listed(order));
  }
}
