package io.lakegraph.plan;

import io.lakegraph.expr.Symbol;
import java.util.List;

/** The rows of each input in turn. Inputs have as many columns as the outputs, of their types. */
public record UnionAll(List<PlanNode> inputs, List<Symbol> outputs) implements PlanNode {
  @Override
  public PlanNode withInputs(List<PlanNode> newInputs) {
    return new UnionAll(newInputs, outputs);
  }

  @Override
  public String describe() {
    return "UnionAll";
  }
}
