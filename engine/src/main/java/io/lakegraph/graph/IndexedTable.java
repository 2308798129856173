package io.lakegraph.graph;

import io.lakegraph.expr.Symbol;
import io.lakegraph.plan.LeafNode;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A table that live graphs also hold as a label. The optimizer reads it from one of them or,
 * failing that, opens the table itself; until then neither is touched.
 *
 * @param table gives a plan with these outputs that reads the table
 */
public record IndexedTable(List<Symbol> outputs, List<Copy> copies, Supplier<PlanNode> table)
    implements LeafNode {
  /**
   * A label whose columns are the table's.
   *
   * @param exact gives the graph if the named labels hold exactly their tables' rows now
   */
  public record Copy(
      String graph, Label label, Function<Set<String>, Optional<GraphSnapshot>> exact) {}

  @Override
  public String describe() {
    return "IndexedTable " + Plans.listed(outputs);
  }
}
