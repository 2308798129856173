package io.lakegraph.algorithm;

import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.graph.GraphSchema;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.graph.Label;
import io.lakegraph.graph.TestGraph;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.jgrapht.Graph;
import org.jgrapht.graph.DefaultWeightedEdge;
import org.jgrapht.graph.builder.GraphTypeBuilder;

/**
 * A seeded graph with loops, parallel edges, two labels of each kind and edges with a missing end.
 */
final class RandomGraph {
  static final GraphSchema SCHEMA =
      new GraphSchema(
          List.of(vertex("town"), vertex("port")), List.of(edge("road"), edge("ferry")));

  record Edge(long source, long target, double km, String label) {}

  final List<Long> ids = new ArrayList<>();
  final List<Edge> edges = new ArrayList<>();
  private final long seed;

  RandomGraph(long seed, int vertices, int edgeCount) {
    this.seed = seed;
    Random random = new Random(seed);
    for (long i = 0; i < vertices; i++) {
      ids.add(i * 7);
    }
    for (int i = 0; i < edgeCount; i++) {
      double skewed = random.nextDouble() * (seed % 2 == 0 ? 1 : random.nextDouble());
      edges.add(
          new Edge(
              ids.get(random.nextInt(vertices)),
              ids.get((int) (skewed * vertices)),
              1 + random.nextInt(8) / 2.0,
              random.nextInt(4) == 0 ? "ferry" : "road"));
    }
  }

  private static Label.Vertex vertex(String name) {
    return new Label.Vertex(name, List.of(new Field("id", Type.BIGINT)), 0);
  }

  private static Label.Edge edge(String name) {
    List<Field> columns =
        List.of(
            new Field("s", Type.BIGINT), new Field("t", Type.BIGINT), new Field("km", Type.DOUBLE));
    return new Label.Edge(name, columns, 0, 1, null, null, Label.NO_COLUMN, Label.NO_COLUMN);
  }

  static boolean isTown(long id) {
    return id % 5 != 4;
  }

  /** The same graph whatever the seed, which only orders the rows. */
  GraphSnapshot stored(long orderSeed) {
    TestGraph graph = new TestGraph(SCHEMA);
    List<Long> vertexOrder = new ArrayList<>(ids);
    Collections.shuffle(vertexOrder, new Random(orderSeed));
    vertexOrder.forEach(id -> graph.add(isTown(id) ? "town" : "port", id));
    List<Edge> edgeOrder = new ArrayList<>(edges);
    Collections.shuffle(edgeOrder, new Random(orderSeed));
    edgeOrder.forEach(edge -> graph.add(edge.label, edge.source, edge.target, edge.km));
    if (seed % 3 == 0) {
      graph.add("road", 0, -1, 1.0).add("road", -1, 7, 1.0);
    }
    return graph.build();
  }

  /** A simple graph keeps the lightest of parallel edges, and no loop. */
  Graph<Long, DefaultWeightedEdge> reference(boolean directed, boolean simple, boolean weighted) {
    Graph<Long, DefaultWeightedEdge> graph =
        (directed ? GraphTypeBuilder.directed() : GraphTypeBuilder.undirected())
            .vertexClass(Long.class)
            .edgeClass(DefaultWeightedEdge.class)
            .weighted(true)
            .allowingMultipleEdges(!simple)
            .allowingSelfLoops(!simple)
            .buildGraph();
    ids.forEach(graph::addVertex);
    for (Edge edge : edges.stream().sorted(Comparator.comparing(Edge::km)).toList()) {
      if (!simple
          || (edge.source != edge.target && !graph.containsEdge(edge.source, edge.target))) {
        graph.setEdgeWeight(graph.addEdge(edge.source, edge.target), weighted ? edge.km : 1);
      }
    }
    return graph;
  }
}
