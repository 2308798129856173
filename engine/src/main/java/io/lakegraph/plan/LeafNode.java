package io.lakegraph.plan;

import java.util.List;

/** A node with no input. */
public interface LeafNode extends PlanNode {
  @Override
  default List<PlanNode> inputs() {
    return List.of();
  }

  @Override
  default PlanNode withInputs(List<PlanNode> inputs) {
    return this;
  }
}
