package io.lakegraph.plan;

/** Skips {@code offset} rows, then keeps {@code count}. An ordered input keeps its order. */
public record Limit(PlanNode input, long offset, long count) implements UnaryNode {
  public static final long ALL = Long.MAX_VALUE;

  /** How many of the input's rows are read. */
  public long end() {
    return count > ALL - offset ? ALL : offset + count;
  }

  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new Limit(newInput, offset, count);
  }

  @Override
  public String describe() {
    return "Limit "
        + (count == ALL ? "ALL" : String.valueOf(count))
        + (offset == 0 ? "" : " offset " + offset);
  }
}
