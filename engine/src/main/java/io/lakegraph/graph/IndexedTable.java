package io.lakegraph.graph;

import io.lakegraph.expr.Symbol;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.UnaryNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Marks a table that live graphs also hold as a label. The optimizer either reads it from one of
 * them or removes the mark.
 *
 * @param outputs some of the input's columns
 * @param columns the position of each output in the labels, or -1 if they lack it
 */
public record IndexedTable(
    PlanNode input, List<Symbol> outputs, List<Integer> columns, List<Copy> copies)
    implements UnaryNode {
  /**
   * A label whose columns are the table's.
   *
   * @param exact gives the graph if the named labels hold exactly their tables' rows now
   */
  public record Copy(
      String graph, Label label, Function<Set<String>, Optional<GraphSnapshot>> exact) {}

  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new IndexedTable(newInput, outputs, columns, copies);
  }

  @Override
  public String describe() {
    return "IndexedTable " + Plans.listed(outputs);
  }
}
