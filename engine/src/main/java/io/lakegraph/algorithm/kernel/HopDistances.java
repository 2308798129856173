package io.lakegraph.algorithm.kernel;

import io.lakegraph.flow.Job;
import io.lakegraph.graph.table.Ints;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Hops from a source, by direction-optimising breadth-first search (Beamer, Asanović and
 * Patterson).
 *
 * <p>A thin level is expanded from a queue. A wide one is read in vertex order, each worker marking
 * targets in a bit set of its own, which takes no branch and no lock. If the reverse graph is at
 * hand and the level holds most of the remaining edges, unseen vertices look for a seen neighbour
 * instead. The current level is in {@code queue} while it is thin, and in {@code level} while wide.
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
  private int[] queue;
  private final long[] seen;
  private final long[][] marks;
  private final long[] level;
  private final AtomicInteger levelSize = new AtomicInteger();
  private final AtomicLong levelEdges = new AtomicLong();
  private int[] spare = {};
  private int queued;
  private long unexploredEdges;

  private HopDistances(Csr graph, @Nullable Csr reverse, Job job) {
    this.graph = graph;
    this.reverse = reverse;
    this.job = job;
    hops = new int[graph.size()];
    queue = new int[1];
    seen = new long[Ranges.count(graph.size(), Long.SIZE)];
    level = new long[seen.length];
    marks = new long[job.threads()][seen.length];
    unexploredEdges = graph.edgeCount();
    Arrays.fill(hops, UNREACHED);
  }

  /** The hops to each vertex that is at most {@code limit} away. */
  public static int[] from(Csr graph, @Nullable Csr reverse, int source, int limit, Job job) {
    HopDistances search = new HopDistances(graph, reverse, job);
    search.queue[search.queued++] = source;
    search.seen[source >>> 6] = 1L << source;
    search.hops[source] = 0;
    for (int done = 0; done < limit && search.queued > 0; ) {
      job.checkCancelled();
      done =
          search.isWide(search.queued)
              ? search.expandWhileWide(done, limit)
              : search.expandThin(done);
    }
    return search.hops;
  }

  private boolean isWide(int vertices) {
    return vertices > graph.size() / WIDE_SHARE;
  }

  /** Like the next method, it returns the hops to the level that it leaves in the queue. */
  private int expandThin(int done) {
    int[] targets = graph.targets;
    int[] current = queue;
    int[] next = spare;
    int count = 0;
    for (int i = 0; i < queued; i++) {
      int first = graph.first(current[i]);
      int end = graph.end(current[i]);
      unexploredEdges -= end - first;
      if (next.length - count < end - first) {
        next = IntArrays.grow(next, count + end - first);
      }
      for (int edge = first; edge < end; edge++) {
        int target = targets[edge];
        if (isSeen(target) == 0) {
          seen[target >>> 6] |= 1L << target;
          hops[target] = done + 1;
          next[count++] = target;
        }
      }
    }
    spare = current;
    queue = next;
    queued = count;
    return done + 1;
  }

  private int expandWhileWide(int start, int limit) {
    Arrays.fill(level, 0);
    long edges = 0;
    for (int i = 0; i < queued; i++) {
      level[queue[i] >>> 6] |= 1L << queue[i];
      edges += graph.degree(queue[i]);
    }
    levelEdges.set(edges);
    int done = start;
    do {
      expandWide(++done);
    } while (done < limit && isWide(levelSize.get()));
    queue = Ints.of(BitSet.valueOf(level));
    queued = queue.length;
    return done;
  }

  private void expandWide(int distance) {
    long edges = levelEdges.getAndSet(0);
    unexploredEdges -= edges;
    levelSize.set(0);
    Csr incoming = reverse;
    if (incoming != null && edges > unexploredEdges / PULL_SHARE) {
      Ranges.forEach(job, graph.size(), (from, to, worker) -> pull(incoming, from, to, marks[0]));
    } else {
      Ranges.forEach(job, graph.size(), (from, to, worker) -> push(from, to, marks[worker]));
    }
    Ranges.forEach(job, graph.size(), (from, to, worker) -> reachMarked(from, to, distance));
  }

  private void push(int from, int to, long[] marked) {
    int[] targets = graph.targets;
    for (int word = from >>> 6; word < Ranges.count(to, Long.SIZE); word++) {
      for (long left = level[word]; left != 0; left &= left - 1) {
        int vertex = word * Long.SIZE + Long.numberOfTrailingZeros(left);
        for (int edge = graph.first(vertex), end = graph.end(vertex); edge < end; edge++) {
          marked[targets[edge] >>> 6] |= 1L << targets[edge];
        }
      }
    }
  }

  /** A seen neighbour of an unseen vertex can only be in the last level. */
  private void pull(Csr incoming, int from, int to, long[] marked) {
    for (int word = from >>> 6; word < Ranges.count(to, Long.SIZE); word++) {
      long found = 0;
      for (long left = Ranges.absent(seen, word, to); left != 0; left &= left - 1) {
        int vertex = word * Long.SIZE + Long.numberOfTrailingZeros(left);
        found |= anySeen(incoming.targets, incoming.first(vertex), incoming.end(vertex)) << vertex;
      }
      marked[word] = found;
    }
  }

  /** 1 or 0. It looks at four at a time, since each test that could end the loop is guesswork. */
  private long anySeen(int[] vertices, int from, int to) {
    long any = 0;
    for (int at = from; at < to && any == 0; at += 4) {
      int last = to - 1;
      any =
          isSeen(vertices[at])
              | isSeen(vertices[Math.min(at + 1, last)])
              | isSeen(vertices[Math.min(at + 2, last)])
              | isSeen(vertices[Math.min(at + 3, last)]);
    }
    return any;
  }

  private long isSeen(int vertex) {
    return (seen[vertex >>> 6] >>> vertex) & 1;
  }

  /** Old marks are all seen by now, so they need no clearing. */
  private void reachMarked(int from, int to, int distance) {
    int count = 0;
    long edges = 0;
    for (int word = from >>> 6; word < Ranges.count(to, Long.SIZE); word++) {
      long fresh = 0;
      for (long[] ofWorker : marks) {
        fresh |= ofWorker[word] & ~seen[word];
      }
      level[word] = fresh;
      seen[word] |= fresh;
      for (; fresh != 0; fresh &= fresh - 1, count++) {
        int vertex = word * Long.SIZE + Long.numberOfTrailingZeros(fresh);
        hops[vertex] = distance;
        edges += graph.degree(vertex);
      }
    }
    levelSize.addAndGet(count);
    levelEdges.addAndGet(edges);
  }
}
