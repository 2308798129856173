package io.lakegraph.algorithm.kernel;

import io.lakegraph.flow.Job;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A graph's edges in an order for adding up, at each vertex, the values of its in-neighbours.
 *
 * <p>Vertices are cut into blocks, and a tile holds the edges from one block to another, by rising
 * source. So values are read in order, and the sums of one block stay in the cache. An edge is one
 * int: the places of its two ends in their blocks.
 */
public final class Tiles {
  private static final int MOST_BITS = 16;
  private static final int LEAST_BITS = 12;

  /** Blocks are as large as leaves about 2 to this power of them, for the threads to share. */
  private static final int SHARING_BITS = 4;

  private final int size;
  private final int bits;

  /** By the block of the source, then of the target: where the tile ends. */
  private final int[][] ends;

  private final int[] offsets;
  private final int[] edges;
  private final double @Nullable [] weights;

  /** Takes the sums of a range of vertices; that of {@code from} is the first in the array. */
  @FunctionalInterface
  public interface Receiver {
    void accept(int from, int to, double[] sums);
  }

  /** If weighted, a value is multiplied by the weight of its edge. */
  public Tiles(Csr graph, boolean weighted, Job job) {
    size = graph.size();
    int sizeBits = Integer.SIZE - Integer.numberOfLeadingZeros(size);
    bits = Math.max(LEAST_BITS, Math.min(MOST_BITS, sizeBits - SHARING_BITS));
    ends = new int[Ranges.count(size, 1 << bits)][];
    offsets = graph.offsets;
    edges = new int[graph.edgeCount()];
    weights = weighted && graph.weights != null ? new double[edges.length] : null;
    Ranges.forEach(job, size, 1 << bits, (from, to, worker) -> arrange(graph, from, to));
  }

  private void arrange(Csr graph, int from, int to) {
    int[] targets = graph.targets;
    int[] next = new int[ends.length + 1];
    next[0] = offsets[from];
    for (int edge = offsets[from], end = offsets[to]; edge < end; edge++) {
      next[(targets[edge] >>> bits) + 1]++;
    }
    Csr.accumulate(next);
    for (int vertex = from; vertex < to; vertex++) {
      for (int edge = offsets[vertex], end = offsets[vertex + 1]; edge < end; edge++) {
        int at = next[targets[edge] >>> bits]++;
        edges[at] = (vertex - from) << MOST_BITS | (targets[edge] & ((1 << bits) - 1));
        if (weights != null) {
          weights[at] = graph.weight(edge);
        }
      }
    }
    ends[from >>> bits] = next;
  }

  /** A sum starts as -0.0, and stays so only if all its terms are. Ranges start at whole words. */
  public void sum(double[] values, Job job, Receiver receiver) {
    double[][] sumsByWorker = new double[job.threads()][Math.min(size, 1 << bits)];
    Ranges.forEach(
        job,
        size,
        1 << bits,
        (from, to, worker) -> {
          double[] sums = sumsByWorker[worker];
          Arrays.fill(sums, -0.0);
          for (int source = 0, target = from >>> bits; source < ends.length; source++) {
            int start = target == 0 ? offsets[source << bits] : ends[source][target - 1];
            add(start, ends[source][target], values, source << bits, sums);
          }
          receiver.accept(from, to, sums);
        });
  }

  private void add(int from, int to, double[] values, int firstSource, double[] sums) {
    for (int at = from; at < to; at++) {
      double value = values[firstSource + (edges[at] >>> MOST_BITS)];
      sums[(char) edges[at]] += weights == null ? value : value * weights[at];
    }
  }
}
