package io.lakegraph.plan;

import java.util.List;

/**
 * Orders rows, keeps the first {@code limit}, and of those drops the first {@code offset}.
 *
 * @param limit {@link Limit#ALL} to keep all
 */
public record Sort(PlanNode input, List<SortKey> keys, long offset, long limit)
    implements UnaryNode {
  public Sort(PlanNode input, List<SortKey> keys, long limit) {
    this(input, keys, 0, limit);
  }

  public boolean cutsRows() {
    return offset > 0 || limit != Limit.ALL;
  }

  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new Sort(newInput, keys, offset, limit);
  }

  @Override
  public String describe() {
    return "Sort "
        + Plans.listed(keys)
        + (limit == Limit.ALL ? "" : " top " + limit)
        + (offset == 0 ? "" : " offset " + offset);
  }
}
