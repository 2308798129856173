package io.lakegraph.algorithm.kernel;

import io.lakegraph.flow.Job;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Hops from a source, by direction-optimising breadth-first search (Beamer, Asanović and
 * Patterson).
 *
 * <p>A thin level is expanded from a queue. A wide one is read in vertex order, each worker marking
 * targets in a bit set of its own, which takes no branch and no lock. If the reverse graph is at
 * hand and the level holds most of the remaining edges, unseen vertices look for a seen neighbour
 * instead. {@code queue} holds the reached vertices level by level.
 */
public final class HopDistances {
  public static final int UNREACHED = -1;

  /** A level is wide when it has more than one vertex in this many. */
  private static final int WIDE_SHARE = 128;

  /** Pulling pays when a level has more than one in this many of the unexplored edges. */
  private static final int PULL_SHARE = 12;

  private final Csr graph;
  private final @Nullable Csr reverse;
  private final Job job;
  private final int[] hops;
  private final int[] queue;
  private final long[] seen;
  private final long[][] marks;
  private int reached;
  private long unexploredEdges;

  private HopDistances(Csr graph, @Nullable Csr reverse, Job job) {
    this.graph = graph;
    this.reverse = reverse;
    this.job = job;
    hops = new int[graph.size()];
    queue = new int[graph.size()];
    seen = new long[Ranges.count(graph.size(), Long.SIZE)];
    marks = new long[job.threads()][seen.length];
    unexploredEdges = graph.edgeCount();
    Arrays.fill(hops, UNREACHED);
  }

  /** The hops to each vertex that is at most {@code limit} away. */
  public static int[] from(Csr graph, @Nullable Csr reverse, int source, int limit, Job job) {
    HopDistances search = new HopDistances(graph, reverse, job);
    search.reach(source, 0);
    int levelStart = 0;
    for (int level = 0; level < limit && levelStart < search.reached; level++) {
      job.checkCancelled();
      int levelEnd = search.reached;
      if (levelEnd - levelStart > graph.size() / WIDE_SHARE) {
        search.expandWide(levelStart, levelEnd, level + 1);
      } else {
        search.expandThin(levelStart, levelEnd, level + 1);
      }
      levelStart = levelEnd;
    }
    return search.hops;
  }

  private void reach(int vertex, int distance) {
    seen[vertex >>> 6] |= 1L << vertex;
    hops[vertex] = distance;
    queue[reached++] = vertex;
  }

  private void expandThin(int from, int to, int distance) {
    int[] targets = graph.targets;
    for (int i = from; i < to; i++) {
      for (int edge = graph.first(queue[i]), end = graph.end(queue[i]); edge < end; edge++) {
        int target = targets[edge];
        if ((seen[target >>> 6] & (1L << target)) == 0) {
          reach(target, distance);
        }
      }
      unexploredEdges -= graph.degree(queue[i]);
    }
  }

  private void expandWide(int levelStart, int levelEnd, int distance) {
    Csr incoming = reverse;
    if (incoming != null && explore(levelStart, levelEnd) > unexploredEdges / PULL_SHARE) {
      Ranges.forEach(job, graph.size(), (from, to, worker) -> pull(incoming, from, to, marks[0]));
    } else {
      Ranges.forEach(
          job,
          levelEnd - levelStart,
          (from, to, worker) -> push(levelStart + from, levelStart + to, marks[worker]));
    }
    for (int word = 0; word < seen.length; word++) {
      reachMarked(word, distance);
    }
  }

  /** Counts a level's edges, and takes them off the unexplored ones. */
  private long explore(int from, int to) {
    long edges = 0;
    for (int i = from; i < to; i++) {
      edges += graph.degree(queue[i]);
    }
    unexploredEdges -= edges;
    return edges;
  }

  private void push(int from, int to, long[] marked) {
    int[] targets = graph.targets;
    for (int i = from; i < to; i++) {
      for (int edge = graph.first(queue[i]), end = graph.end(queue[i]); edge < end; edge++) {
        marked[targets[edge] >>> 6] |= 1L << targets[edge];
      }
    }
  }

  /** A seen neighbour of an unseen vertex can only be in the last level. */
  private void pull(Csr incoming, int from, int to, long[] marked) {
    int[] sources = incoming.targets;
    for (int vertex = from; vertex < to; vertex++) {
      if (hops[vertex] == UNREACHED) {
        for (int edge = incoming.first(vertex), end = incoming.end(vertex); edge < end; edge++) {
          if ((seen[sources[edge] >>> 6] & (1L << sources[edge])) != 0) {
            marked[vertex >>> 6] |= 1L << vertex;
            break;
          }
        }
      }
    }
  }

  /** Old marks are all seen by now, so they need no clearing. */
  private void reachMarked(int word, int distance) {
    long marked = 0;
    for (long[] ofWorker : marks) {
      marked |= ofWorker[word];
    }
    for (long fresh = marked & ~seen[word]; fresh != 0; fresh &= fresh - 1) {
      reach(word * Long.SIZE + Long.numberOfTrailingZeros(fresh), distance);
    }
  }
}
