package io.lakegraph.plan;

import io.lakegraph.expr.Symbol;
import java.util.List;

/**
 * One use of a relation that is computed once for all its uses: those with the same {@code key}.
 * Each has its own outputs, by position, and the same input.
 */
public record Shared(Object key, PlanNode input, List<Symbol> outputs) implements UnaryNode {
  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new Shared(key, newInput, outputs);
  }

  @Override
  public String describe() {
    return "Shared";
  }
}
