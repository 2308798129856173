package io.lakegraph.plan;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Symbol;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Computes each output from the expression at the same position. */
public record Project(PlanNode input, List<Symbol> outputs, List<Expr> expressions)
    implements UnaryNode {
  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new Project(newInput, outputs, expressions);
  }

  public Map<Symbol, Expr> assignments() {
    Map<Symbol, Expr> assignments = new LinkedHashMap<>();
    for (int i = 0; i < outputs.size(); i++) {
      assignments.put(outputs.get(i), expressions.get(i));
    }
    return assignments;
  }

  @Override
  public String describe() {
    return "Project " + Plans.listed(expressions);
  }
}
