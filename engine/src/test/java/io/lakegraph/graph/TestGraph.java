package io.lakegraph.graph;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.Worker;
import io.lakegraph.store.EdgeConflict;
import io.lakegraph.store.GraphWrite;
import io.lakegraph.store.Transaction;
import io.lakegraph.store.Warehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds a graph in memory from boxed rows. Integers may be given as int or long. */
public final class TestGraph {
  private final GraphSchema schema;
  private final Map<String, List<List<Object>>> rows = new HashMap<>();

  public TestGraph(GraphSchema schema) {
    this.schema = schema;
  }

  /** Adds a vertex or an edge: one value for each of the label's columns. */
  public TestGraph add(String label, Object... values) {
    rows.computeIfAbsent(label, name -> new ArrayList<>()).add(Arrays.asList(values));
    return this;
  }

  /** The graph, named "g". */
  public GraphSnapshot build() {
    Warehouse warehouse = Warehouse.open(Path.of("target", "never-written"));
    try (Transaction transaction = warehouse.begin(Job.withDefaults())) {
      transaction.createGraph("g", schema, false, 1);
      GraphWrite write = transaction.write("g", EdgeConflict.FAIL);
      for (Label label : schema.labels()) {
        if (rows.containsKey(label.name())) {
          Batch batch = Batch.of(Field.types(label.columns()), rows.get(label.name()));
          write.insert(label, false, List.of()).apply(new Worker(0)).accept(batch);
        }
      }
      write.apply();
      return transaction.snapshot().graph("g");
    }
  }
}
