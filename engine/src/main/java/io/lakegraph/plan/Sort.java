package io.lakegraph.plan;

import java.util.List;

/** Orders rows and keeps the first {@code limit}, which is {@link Limit#ALL} to keep all. */
public record Sort(PlanNode input, List<SortKey> keys, long limit) implements UnaryNode {
  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new Sort(newInput, keys, limit);
  }

  @Override
  public String describe() {
    return "Sort " + Plans.listed(keys) + (limit == Limit.ALL ? "" : " top " + limit);
  }
}
