package io.lakegraph.plan;

import io.lakegraph.expr.Expr;

/** Keeps the rows for which the condition is true. */
public record Filter(PlanNode input, Expr condition) implements UnaryNode {
  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new Filter(newInput, condition);
  }

  @Override
  public String describe() {
    return "Filter " + condition;
  }
}
