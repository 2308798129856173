package io.lakegraph.algorithm.kernel;

import io.lakegraph.flow.Job;

/**
 * The length of the longest path that ends at each vertex, by Kahn's method: a vertex is taken once
 * all its predecessors are. Every edge leads to a higher level.
 */
public final class TopologicalLevels {
  /** The level of a vertex that is on a cycle or behind one. */
  public static final int NONE = -1;

  private TopologicalLevels() {}

  public static int[] of(Csr graph, Job job) {
    int[] awaited = new int[graph.size()];
    for (int edge = 0; edge < graph.edgeCount(); edge++) {
      awaited[graph.target(edge)]++;
    }
    int[] levels = new int[graph.size()];
    int[] queue = new int[graph.size()];
    int taken = 0;
    for (int vertex = 0; vertex < graph.size(); vertex++) {
      if (awaited[vertex] == 0) {
        queue[taken++] = vertex;
      } else {
        levels[vertex] = NONE;
      }
    }
    for (int next = 0; next < taken; next++) {
      Ranges.checkCancelled(job, next);
      int vertex = queue[next];
      for (int edge = graph.first(vertex), end = graph.end(vertex); edge < end; edge++) {
        int target = graph.target(edge);
        if (--awaited[target] == 0) {
          // The queue is in order of level, so the last predecessor is the highest.
          levels[target] = levels[vertex] + 1;
          queue[taken++] = target;
        }
      }
    }
    return levels;
  }

  /** A vertex on a cycle, given one without a level: each of those has a predecessor like it. */
  public static int vertexOnCycle(Csr graph, int[] levels, int blocked) {
    int[] predecessors = new int[graph.size()];
    for (int vertex = 0; vertex < graph.size(); vertex++) {
      for (int edge = graph.first(vertex);
          levels[vertex] == NONE && edge < graph.end(vertex);
          edge++) {
        predecessors[graph.target(edge)] = vertex;
      }
    }
    int vertex = blocked;
    for (int step = 0; step < graph.size(); step++) {
      vertex = predecessors[vertex];
    }
    return vertex;
  }
}
