package io.lakegraph.match;

import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Symbol;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.plan.PlanNode;
import java.util.List;
import java.util.Set;

/** Refuses the patterns that need a path search. */
final class NoPathSearch {
  private NoPathSearch() {}

  static LakegraphException error() {
    return new LakegraphException(
        ErrorCode.UNSUPPORTED, "quantifiers, selectors and path variables cannot be matched");
  }

  static PlanNode plan(
      PlanNode input,
      GraphSnapshot graph,
      GraphPattern.PathPattern path,
      Set<Symbol> needed,
      boolean duplicatesMatter) {
    throw error();
  }

  static GraphPattern.PathPattern reversed(GraphPattern.PathPattern path) {
    throw error();
  }

  static GraphPattern.PathPattern withConditions(
      GraphPattern.PathPattern path, List<Expr> conditions) {
    throw error();
  }

  static double estimateFanOut(GraphSnapshot graph, GraphPattern.PathPattern path) {
    throw error();
  }
}
