package io.lakegraph.plan;

import io.lakegraph.expr.Symbol;
import java.util.List;

/** A node with one input. Unless it says otherwise, it has that input's columns. */
public interface UnaryNode extends PlanNode {
  PlanNode input();

  PlanNode withInput(PlanNode input);

  @Override
  default List<Symbol> outputs() {
    return input().outputs();
  }

  @Override
  default List<PlanNode> inputs() {
    return List.of(input());
  }

  @Override
  default PlanNode withInputs(List<PlanNode> inputs) {
    return withInput(inputs.get(0));
  }
}
