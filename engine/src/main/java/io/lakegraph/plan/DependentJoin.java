package io.lakegraph.plan;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Symbol;
import java.util.List;
import java.util.Map;

/**
 * A subquery: a join whose right side is run for each left row. The optimizer turns it into plain
 * joins.
 *
 * @param parameters the symbols that the right side reads but does not define, each with its value
 *     in terms of the left row
 */
public record DependentJoin(Join join, Map<Symbol, Expr> parameters) implements PlanNode {
  @Override
  public List<Symbol> outputs() {
    return join.outputs();
  }

  @Override
  public List<PlanNode> inputs() {
    return join.inputs();
  }

  @Override
  public PlanNode withInputs(List<PlanNode> inputs) {
    return new DependentJoin((Join) join.withInputs(inputs), parameters);
  }

  @Override
  public String describe() {
    return "Dependent" + join.describe();
  }
}
