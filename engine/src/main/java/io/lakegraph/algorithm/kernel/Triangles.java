package io.lakegraph.algorithm.kernel;

import io.lakegraph.flow.Job;
import java.util.Arrays;

/**
 * The triangles at each vertex, with direction, loops and parallel edges ignored.
 *
 * <p>Vertices are renumbered by falling degree and each linked pair is kept once, at the end with
 * the higher number, which leaves short lists even at hubs. A triangle is found once, from its
 * highest vertex: that vertex marks its list, and its neighbours' lists are checked for marks.
 */
public final class Triangles {
  private static final int VERTICES_PER_TASK = 256;

  private final int[] numbers;
  private final int[] starts;
  private final int[] ends;

  /** Twice the lower vertex of each pair, plus 1 if the pair counts twice. */
  private final int[] pairs;

  private final int[] neighbours;
  private final long[] links;

  /**
   * Counts, for each vertex, the links among its neighbours.
   *
   * @param directed whether two neighbours that are linked both ways count twice; if not, the links
   *     are the vertex's triangles
   */
  public Triangles(Csr graph, boolean directed, Job job) {
    int size = graph.size();
    numbers = byFallingDegree(graph);
    starts = new int[size + 1];
    pairs = orient(graph, job);
    ends = new int[size];
    Ranges.forEach(job, size, (from, to, worker) -> mergeMutualPairs(from, to, directed));
    neighbours = new int[size];
    long[][] linksByWorker = new long[job.threads()][size];
    byte[][] marksByWorker = new byte[job.threads()][size];
    Ranges.forEach(
        job,
        size,
        VERTICES_PER_TASK,
        (from, to, worker) -> {
          for (int vertex = from; vertex < to; vertex++) {
            countFrom(vertex, marksByWorker[worker], linksByWorker[worker]);
          }
        });
    links = linksByWorker[0];
    for (int vertex = 0; vertex < size; vertex++) {
      for (int worker = 1; worker < linksByWorker.length; worker++) {
        links[vertex] += linksByWorker[worker][vertex];
      }
      neighbours[vertex] += ends[vertex] - starts[vertex];
      for (int pair = starts[vertex]; pair < ends[vertex]; pair++) {
        neighbours[pairs[pair] >>> 1]++;
      }
    }
  }

  public long linksAmongNeighbours(int vertex) {
    return links[numbers[vertex]];
  }

  /** The number of other vertices that share an edge with this one. */
  public int neighbours(int vertex) {
    return neighbours[numbers[vertex]];
  }

  /** A counting sort; degrees past the vertex count are as good as equal. */
  private static int[] byFallingDegree(Csr graph) {
    int size = graph.size();
    int[] keys = new int[size];
    for (int edge = 0, edges = graph.edgeCount(); edge < edges; edge++) {
      keys[graph.target(edge)]++;
    }
    int[] next = new int[size + 2];
    for (int vertex = 0; vertex < size; vertex++) {
      keys[vertex] = (int) Math.max(0, (long) size - keys[vertex] - graph.degree(vertex));
      next[keys[vertex] + 1]++;
    }
    Csr.accumulate(next);
    for (int vertex = 0; vertex < size; vertex++) {
      keys[vertex] = next[keys[vertex]]++;
    }
    return keys;
  }

  private int[] orient(Csr graph, Job job) {
    int[] renumbered = new int[graph.edgeCount()];
    Ranges.forEach(job, graph.size(), (from, to, worker) -> renumber(graph, from, to, renumbered));
    for (int vertex = 0; vertex < graph.size(); vertex++) {
      for (int edge = graph.first(vertex), end = graph.end(vertex); edge < end; edge++) {
        if (renumbered[edge] >= 0) {
          starts[Math.max(numbers[vertex], renumbered[edge]) + 1]++;
        }
      }
    }
    Csr.accumulate(starts);
    int[] next = starts.clone();
    int[] lower = new int[starts[graph.size()]];
    for (int vertex = 0; vertex < graph.size(); vertex++) {
      Ranges.checkCancelled(job, vertex);
      int source = numbers[vertex];
      for (int edge = graph.first(vertex), end = graph.end(vertex); edge < end; edge++) {
        if (renumbered[edge] >= 0) {
          lower[next[Math.max(source, renumbered[edge])]++] = Math.min(source, renumbered[edge]);
        }
      }
    }
    return lower;
  }

  /** Loops and repeated edges get the target -1. */
  private void renumber(Csr graph, int from, int to, int[] renumbered) {
    for (int vertex = from; vertex < to; vertex++) {
      for (int edge = graph.first(vertex), end = graph.end(vertex); edge < end; edge++) {
        renumbered[edge] = graph.isFirstTo(vertex, edge) ? numbers[graph.target(edge)] : -1;
      }
    }
  }

  private void mergeMutualPairs(int from, int to, boolean directed) {
    for (int vertex = from; vertex < to; vertex++) {
      Arrays.sort(pairs, starts[vertex], starts[vertex + 1]);
      int end = starts[vertex];
      for (int pair = end; pair < starts[vertex + 1]; pair++) {
        if (end == starts[vertex] || pairs[end - 1] >>> 1 != pairs[pair]) {
          pairs[end++] = pairs[pair] << 1;
        } else if (directed) {
          pairs[end - 1] |= 1;
        }
      }
      ends[vertex] = end;
    }
  }

  /** Each corner of a triangle is credited with the pair opposite it. */
  private void countFrom(int high, byte[] marks, long[] counted) {
    for (int pair = starts[high]; pair < ends[high]; pair++) {
      int middle = pairs[pair] >>> 1;
      int highToMiddle = 1 + (pairs[pair] & 1);
      long atHigh = 0;
      long atMiddle = 0;
      for (int other = starts[middle], end = ends[middle]; other < end; other++) {
        int low = pairs[other] >>> 1;
        if (marks[low] != 0) {
          atHigh += 1 + (pairs[other] & 1);
          atMiddle += marks[low];
          counted[low] += highToMiddle;
        }
      }
      if (atHigh != 0) {
        counted[high] += atHigh;
        counted[middle] += atMiddle;
      }
      marks[middle] = (byte) highToMiddle;
    }
    for (int pair = starts[high]; pair < ends[high]; pair++) {
      marks[pairs[pair] >>> 1] = 0;
    }
  }
}
