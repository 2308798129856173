package io.lakegraph.match;

import io.lakegraph.graph.Adjacency;
import io.lakegraph.graph.Direction;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.match.GraphPattern.Step;
import io.lakegraph.match.operator.Labels;
import io.lakegraph.match.operator.SnapshotCache;
import java.util.BitSet;
import java.util.List;

/** Tells whether repeating some steps can lead back to a vertex. */
final class Cycles {
  private static final SnapshotCache<Boolean> KNOWN = new SnapshotCache<>();

  private Cycles() {}

  /** False only if the steps all point one way, and the edges of their labels form no cycle. */
  static boolean arePossible(GraphSnapshot graph, List<Step> steps) {
    Direction direction = steps.get(0).direction();
    if (direction == Direction.BOTH
        || steps.stream().anyMatch(step -> step.direction() != direction)) {
      return true;
    }
    BitSet labels = new BitSet();
    steps.forEach(step -> labels.or(Labels.numbers(graph, step.edge().type())));
    return KNOWN.get(graph, labels.toString(), () -> exist(graph, labels));
  }

  /** Takes away vertices that no remaining edge enters; those of a cycle are never taken. */
  private static boolean exist(GraphSnapshot graph, BitSet labels) {
    List<Adjacency> lists =
        labels.stream().mapToObj(label -> graph.adjacency(label, Direction.OUT)).toList();
    int[] entering = new int[graph.vertexCapacity()];
    for (Adjacency list : lists) {
      for (int target : list.neighbors()) {
        entering[target]++;
      }
    }
    int[] taken = new int[entering.length];
    int count = 0;
    for (int vertex = 0; vertex < entering.length; vertex++) {
      if (entering[vertex] == 0) {
        taken[count++] = vertex;
      }
    }
    for (int next = 0; next < count; next++) {
      for (Adjacency list : lists) {
        for (int i = list.offsets()[taken[next]]; i < list.offsets()[taken[next] + 1]; i++) {
          if (--entering[list.neighbors()[i]] == 0) {
            taken[count++] = list.neighbors()[i];
          }
        }
      }
    }
    return count < entering.length;
  }
}
