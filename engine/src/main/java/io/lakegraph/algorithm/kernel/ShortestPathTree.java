package io.lakegraph.algorithm.kernel;

import io.lakegraph.flow.Job;
import java.util.Arrays;

/**
 * One shortest path to each reached vertex, given the distances. It is a breadth-first search over
 * the edges that lie on shortest paths, so of equally light paths it takes one with the fewest
 * edges, and cycles of weight 0 do no harm. Remaining ties go to the parent of lowest rank.
 */
public final class ShortestPathTree {
  private final int[] parents;
  private final int[] depths;

  public ShortestPathTree(Csr graph, int source, double[] distances, int[] ranks, Job job) {
    parents = new int[graph.size()];
    depths = new int[graph.size()];
    Arrays.fill(depths, -1);
    depths[source] = 0;
    int[] queue = new int[graph.size()];
    queue[0] = source;
    for (int next = 0, reached = 1; next < reached; next++) {
      Ranges.checkCancelled(job, next);
      int vertex = queue[next];
      for (int edge = graph.first(vertex); edge < graph.end(vertex); edge++) {
        int target = graph.target(edge);
        if (distances[vertex] + graph.weight(edge) != distances[target]) {
          continue;
        }
        if (depths[target] < 0) {
          depths[target] = depths[vertex] + 1;
          parents[target] = vertex;
          queue[reached++] = target;
        } else if (depths[target] > depths[vertex] && ranks[vertex] < ranks[parents[target]]) {
          parents[target] = vertex;
        }
      }
    }
  }

  /** The vertices from the source to a reached vertex. */
  public int[] pathTo(int vertex) {
    int[] path = new int[depths[vertex] + 1];
    path[path.length - 1] = vertex;
    for (int i = path.length - 1; i > 0; i--) {
      path[i - 1] = parents[path[i]];
    }
    return path;
  }
}
