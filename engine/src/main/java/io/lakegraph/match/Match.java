package io.lakegraph.match;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.UnaryNode;
import java.util.List;

/**
 * Each input row, joined with every match of a pattern that meets the conditions. This is the
 * logical node; {@link MatchPlanner} turns it into operators.
 *
 * @param input a pattern symbol that it has is already bound; where that is NULL, nothing matches
 * @param outputs any of the input's and the pattern's symbols
 */
public record Match(
    PlanNode input,
    GraphSnapshot graph,
    GraphPattern pattern,
    List<Expr> conditions,
    List<Symbol> outputs)
    implements UnaryNode {
  @Override
  public Match withInput(PlanNode newInput) {
    return new Match(newInput, graph, pattern, conditions, outputs);
  }

  @Override
  public String describe() {
    return "Match "
        + graph.name()
        + (conditions.isEmpty() ? "" : " where " + Exprs.and(conditions));
  }
}
