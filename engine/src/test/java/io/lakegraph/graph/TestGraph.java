package io.lakegraph.graph;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.flow.Job;
import io.lakegraph.graph.table.IdSpace;
import io.lakegraph.graph.table.Ints;
import io.lakegraph.graph.table.Segment;
import io.lakegraph.graph.table.SortedPairs;
import io.lakegraph.graph.table.Table;
import io.lakegraph.graph.table.Vertices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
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

  private Batch batch(Label label) {
    return Batch.of(Field.types(label.columns()), rows.getOrDefault(label.name(), List.of()));
  }

  /** The graph, named "g". */
  public GraphSnapshot build() {
    List<Map<Object, Integer>> numbers = new ArrayList<>();
    List<Table> tables = new ArrayList<>();
    int[] next = {0};
    for (Label.Vertex label : schema.vertices()) {
      Batch batch = batch(label);
      Map<Object, Integer> known = new LinkedHashMap<>();
      for (int row = 0; row < batch.size(); row++) {
        known.put(batch.column(label.idColumn()).get(row), next[0]++);
      }
      numbers.add(known);
      tables.add(
          table(label.columns(), batch, Ints.range(next[0] - batch.size(), batch.size()), null));
    }
    List<Table> edges = new ArrayList<>();
    for (Label.Edge label : schema.edges()) {
      Batch batch = batch(label);
      int[] from = ends(batch.column(label.sourceColumn()), label.sourceLabel(), numbers, next);
      int[] to = ends(batch.column(label.targetColumn()), label.targetLabel(), numbers, next);
      SortedPairs pairs = SortedPairs.sort(from, to, next[0], Job.withDefaults());
      edges.add(
          table(
              label.columns(),
              batch.gather(pairs.positions(), from.length),
              pairs.firsts(),
              pairs.seconds()));
    }
    List<IdSpace> spaces = new ArrayList<>();
    for (int i = 0; i < numbers.size(); i++) {
      Type type = schema.vertices().get(i).idType();
      Vector ids = Vector.of(type, new ArrayList<>(numbers.get(i).keySet()));
      int[] keys = numbers.get(i).values().stream().mapToInt(n -> n).toArray();
      spaces.add(
          new IdSpace(
              table(List.of(new Field("id", type)), new Batch(keys.length, ids), keys, null),
              tables.get(i)));
    }
    return new GraphSnapshot("g", schema, false, 1, new Vertices(next[0], spaces), edges);
  }

  private int[] ends(Vector ids, String label, List<Map<Object, Integer>> numbers, int[] next) {
    int[] ends = new int[ids.size()];
    for (int row = 0; row < ends.length; row++) {
      Object id = ids.get(row);
      Map<Object, Integer> known =
          label != null
              ? numbers.get(schema.vertexLabel(label))
              : numbers.stream().filter(m -> m.containsKey(id)).findFirst().orElse(numbers.get(0));
      ends[row] = known.computeIfAbsent(id, absent -> next[0]++);
    }
    return ends;
  }

  private static Table table(List<Field> fields, Batch batch, int[] keys, int[] targets) {
    Table table = Table.empty(fields);
    Map<Integer, Object> parts = new HashMap<>(Map.of(Segment.VERTEX, keys));
    if (targets != null) {
      parts.put(Segment.TARGET, targets);
    }
    for (int i = 0; i < fields.size(); i++) {
      parts.put(table.columns().get(i).id(), batch.column(i));
    }
    return keys.length == 0 ? table : table.withSegments(List.of(new Segment(keys.length, parts)));
  }
}
