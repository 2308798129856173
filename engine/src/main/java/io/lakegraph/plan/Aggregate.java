package io.lakegraph.plan;

import io.lakegraph.expr.Symbol;
import java.util.List;

/** One row for each group: its keys, then the calls. With no keys there is always one row. */
public record Aggregate(PlanNode input, List<Symbol> keys, List<AggregateCall> calls)
    implements UnaryNode {
  public static Aggregate distinct(PlanNode input, List<Symbol> keys) {
    return new Aggregate(input, keys, List.of());
  }

  @Override
  public List<Symbol> outputs() {
    return Plans.concat(keys, calls.stream().map(AggregateCall::output).toList());
  }

  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new Aggregate(newInput, keys, calls);
  }

  @Override
  public String describe() {
    return (calls.isEmpty() ? "Distinct" : "Aggregate " + Plans.listed(calls))
        + (keys.isEmpty() ? "" : " by " + Plans.listed(keys));
  }
}
