package io.lakegraph.bind;

import io.lakegraph.connector.TableDefinition;
import io.lakegraph.data.Type;
import io.lakegraph.graph.Label;
import io.lakegraph.plan.PlanNode;
import java.util.List;
import java.util.Set;

/** A bound INSERT, UPDATE or DELETE: the rows to write, and where they go. */
public sealed interface Write {
  PlanNode rows();

  /** Rows with the table's columns; {@code required} are the names of those that refuse NULL. */
  record ToTable(PlanNode rows, TableDefinition table, Set<String> required, boolean overwrite)
      implements Write {}

  /** What is done to a graph. */
  enum Action {
    INSERT,
    OVERWRITE,
    UPDATE,
    DELETE
  }

  /** A label, and the positions in the rows of the columns that its writer takes. */
  record Target(Label label, List<Integer> columns) {}

  /** Rows for one or more labels; {@code recency} are the types that end an insert's columns. */
  record ToGraph(
      PlanNode rows, String graph, Action action, List<Target> targets, List<Type> recency)
      implements Write {
    /** The types of the columns that the target takes after its label's own. */
    public List<Type> recencyOf(Target target) {
      return recency.subList(0, target.columns().size() - target.label().columns().size());
    }
  }
}
