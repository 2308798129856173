package io.lakegraph.algorithm.kernel;

import io.lakegraph.flow.Job;
import java.util.Arrays;

/**
 * Connected components with direction ignored, by union-find in the manner of Afforest (Sutton,
 * Ben-Nun and Barak). Joining two edges of each vertex already forms most of the largest component.
 * An edge inside it is then dismissed by one look at a bit set, and no reverse graph is needed.
 */
public final class WeakComponents {
  private static final int SAMPLED_VERTICES = 255;

  private final Csr graph;
  private final DisjointSets sets;
  private final long[] inLargest;

  private WeakComponents(Csr graph) {
    this.graph = graph;
    sets = new DisjointSets(graph.size());
    inLargest = new long[Ranges.count(graph.size(), Long.SIZE)];
  }

  /** For each vertex, the lowest vertex of its component. */
  public static int[] of(Csr graph, Job job) {
    WeakComponents components = new WeakComponents(graph);
    Ranges.forEach(job, graph.size(), (from, to, worker) -> components.joinOuterEdges(from, to));
    int[] roots = components.sets.roots();
    int largest = commonRoot(roots);
    Ranges.forEach(
        job, graph.size(), (from, to, worker) -> components.mark(from, to, roots, largest));
    Ranges.forEach(job, graph.size(), (from, to, worker) -> components.joinOtherEdges(from, to));
    return components.sets.roots();
  }

  private void joinOuterEdges(int from, int to) {
    for (int vertex = from; vertex < to; vertex++) {
      if (graph.degree(vertex) > 0) {
        sets.join(vertex, graph.target(graph.first(vertex)));
        sets.join(vertex, graph.target(graph.end(vertex) - 1));
      }
    }
  }

  private static int commonRoot(int[] roots) {
    int[] sample = new int[Math.min(SAMPLED_VERTICES, roots.length)];
    Arrays.setAll(sample, i -> roots[(int) ((long) i * roots.length / sample.length)]);
    return sample.length == 0 ? 0 : LabelPropagation.commonest(sample, sample.length);
  }

  private void mark(int from, int to, int[] roots, int largest) {
    for (int vertex = from; vertex < to; vertex++) {
      inLargest[vertex >>> 6] |= (roots[vertex] == largest ? 1L : 0L) << vertex;
    }
  }

  private void joinOtherEdges(int from, int to) {
    int[] targets = graph.targets;
    for (int vertex = from; vertex < to; vertex++) {
      boolean outside = isOutsideLargest(vertex);
      for (int edge = graph.first(vertex) + 1, end = graph.end(vertex) - 1; edge < end; edge++) {
        if (outside || isOutsideLargest(targets[edge])) {
          sets.join(vertex, targets[edge]);
        }
      }
    }
  }

  private boolean isOutsideLargest(int vertex) {
    return (inLargest[vertex >>> 6] & (1L << vertex)) == 0;
  }
}
