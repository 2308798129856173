package io.lakegraph.plan;

import io.lakegraph.expr.Symbol;
import java.util.List;

/**
 * A relation in a query plan. Its batches have one column for each of its outputs, in that order. A
 * symbol is defined by one node in a tree, and the nodes above may pass it on.
 */
public interface PlanNode {
  List<Symbol> outputs();

  List<PlanNode> inputs();

  /** The same node over other inputs, as many as {@link #inputs()} gives. */
  PlanNode withInputs(List<PlanNode> inputs);

  /** One line of EXPLAIN, starting with the node's name. */
  String describe();
}
