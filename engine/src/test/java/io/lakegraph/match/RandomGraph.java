package io.lakegraph.match;

import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.graph.GraphSchema;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.graph.Label;
import io.lakegraph.graph.TestGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A small graph with hubs, loops, parallel edges, missing ends and ids that repeat across labels,
 * kept as plain lists for oracles to read.
 */
final class RandomGraph {
  static final List<String> VERTEX_LABELS = List.of("red", "green", "blue");

  /** The name, source label and target label of each edge label; null stands for any. */
  static final String[][] EDGE_LABELS = {
    {"rr", "red", "red"}, {"rg", "red", "green"}, {"gb", "green", "blue"}, {"free", null, null}
  };

  record Node(String label, long id, Long size) {}

  /** The serial number tells parallel edges apart. An end that is missing is null. */
  record Arc(String label, long sourceId, long targetId, Node from, Node to, long serial) {}

  final List<Node> nodes = new ArrayList<>();
  final List<Arc> arcs = new ArrayList<>();

  RandomGraph(Random random) {
    for (int label = 0; label < VERTEX_LABELS.size(); label++) {
      int count = label == 0 ? 2 + random.nextInt(14) : random.nextInt(7);
      for (int i = 0; i < count; i++) {
        // Ids below 3 are in every label. Edges with free ends use only the others.
        long id = i < 3 ? i : 100L * label + i;
        Long size = random.nextInt(8) == 0 ? null : Long.valueOf(random.nextInt(5));
        nodes.add(new Node(VERTEX_LABELS.get(label), id, size));
      }
    }
    for (String[] label : EDGE_LABELS) {
      for (int left = random.nextInt(label[0].equals("rr") ? 45 : 16); left > 0; left--) {
        Node from = end(random, label[1]);
        Node to = end(random, label[2]);
        arcs.add(
            new Arc(
                label[0],
                from == null ? 999 : from.id,
                to == null ? 999 : to.id,
                from,
                to,
                arcs.size()));
      }
    }
  }

  private Node end(Random random, String label) {
    List<Node> fitting =
        nodes.stream().filter(n -> label == null ? n.id >= 3 : n.label.equals(label)).toList();
    if (fitting.isEmpty() || random.nextInt(15) == 0) {
      return null;
    }
    return fitting.get((int) (fitting.size() * Math.pow(random.nextDouble(), 2)));
  }

  static GraphSchema schema() {
    List<Field> vertexColumns =
        List.of(new Field("id", Type.BIGINT), new Field("size", Type.BIGINT));
    List<Field> edgeColumns =
        Stream.of("src", "dst", "serial").map(name -> new Field(name, Type.BIGINT)).toList();
    return new GraphSchema(
        VERTEX_LABELS.stream().map(name -> new Label.Vertex(name, vertexColumns, 0)).toList(),
        Stream.of(EDGE_LABELS)
            .map(e -> new Label.Edge(e[0], edgeColumns, 0, 1, e[1], e[2], -1, -1))
            .toList());
  }

  GraphSnapshot snapshot() {
    TestGraph graph = new TestGraph(schema());
    nodes.forEach(node -> graph.add(node.label, node.id, node.size));
    arcs.forEach(arc -> graph.add(arc.label, arc.sourceId, arc.targetId, arc.serial));
    return graph.build();
  }
}
