package io.lakegraph.match.path;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A seeded graph of a few vertices, with loops, parallel edges and costs of 0. */
final class SmallGraph {

  record Edge(int number, String label, int source, int target, int time, int cost) {}

  final int vertices;
  final List<Edge> edges = new ArrayList<>();

  SmallGraph(Random random) {
    vertices = 3 + random.nextInt(4);
    boolean acyclic = random.nextInt(5) == 0;
    for (int number = vertices + random.nextInt(3); number >= 0; number--) {
      int one = random.nextInt(vertices);
      int other = random.nextInt(vertices);
      if (!acyclic || one != other) {
        edges.add(
            new Edge(
                number,
                number % 4 == 0 ? "rail" : "road",
                acyclic ? Math.min(one, other) : one,
                acyclic ? Math.max(one, other) : other,
                random.nextInt(5),
                random.nextInt(4)));
      }
    }
  }

  static String label(int vertex) {
    return vertex % 3 == 2 ? "port" : "town";
  }

  String script(String name) {
    String columns = "(s int SOURCE ID, t int DESTINATION ID, n int, ts int, km int)";
    StringBuilder script =
        new StringBuilder(
            """
            CREATE GRAPH %1$s (VERTEX town (id int ID), VERTEX port (id int ID), EDGE road %2$s, EDGE rail %2$s)
            WITH (storeType = 'memory');
            USE GRAPH %1$s;
            """
                .formatted(name, columns));
    for (int vertex = 0; vertex < vertices; vertex++) {
      script.append("INSERT INTO %s.%s VALUES (%d);\n".formatted(name, label(vertex), vertex));
    }
    for (String label : List.of("road", "rail")) {
      // An edge with a missing end must never be walked.
      script.append("INSERT INTO %s.%s VALUES (0, 99, 99, 0, 0)".formatted(name, label));
      for (Edge edge : edges) {
        if (edge.label.equals(label)) {
          script.append(
              ", (%d, %d, %d, %d, %d)"
                  .formatted(edge.source, edge.target, edge.number, edge.time, edge.cost));
        }
      }
      script.append(";\n");
    }
    return script.toString();
  }
}
