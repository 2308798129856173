package io.lakegraph.algorithm.kernel;

import io.lakegraph.flow.Job;
import it.unimi.dsi.fastutil.doubles.DoubleArrays;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongHeapPriorityQueue;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * The least sum of weights from a source, by delta-stepping (Meyer and Sanders).
 *
 * <p>A vertex whose distance falls waits in the bucket {@code distance / delta}. The lowest bucket
 * is relaxed until it stays empty, by all threads if it is large. Distances only fall, so the order
 * of the work does not change the result.
 */
public final class WeightedDistances {
  private static final VarHandle DISTANCE = MethodHandles.arrayElementVarHandle(double[].class);
  private static final int SAMPLED_WEIGHTS = 1024;
  private static final int VERTICES_PER_TASK = 512;
  private static final int VERTICES_PER_PASS = 64;
  private static final int LEAST_SHARED_BUCKET = 4 * VERTICES_PER_TASK;

  private final Csr graph;
  private final Job job;
  private final double[] distances;
  private final double bucketsPerUnit;
  private final Buckets[] waiting;

  /** The vertices that one worker has lowered, by bucket. */
  private static final class Buckets {
    final Long2ObjectOpenHashMap<IntArrayList> vertices = new Long2ObjectOpenHashMap<>();
    final LongHeapPriorityQueue numbers = new LongHeapPriorityQueue();

    /** The ends of the edges of one pass, and the distance that each is offered. */
    int[] heads = {};

    double[] offers = {};
    double[] known = {};
    final int[] firsts = new int[VERTICES_PER_PASS];
    final int[] ends = new int[VERTICES_PER_PASS];

    /** Written only so that the compiler keeps the reads that fill the cache. */
    @SuppressWarnings("unused")
    double fetched;

    void makeRoom(int edges) {
      heads = IntArrays.grow(heads, edges, 0);
      offers = DoubleArrays.grow(offers, edges, 0);
      known = DoubleArrays.grow(known, edges, 0);
    }

    void add(long bucket, int vertex) {
      IntArrayList list = vertices.get(bucket);
      if (list == null) {
        list = new IntArrayList();
        vertices.put(bucket, list);
        numbers.enqueue(bucket);
      }
      list.add(vertex);
    }
  }

  private WeightedDistances(Csr graph, Job job) {
    this.graph = graph;
    this.job = job;
    distances = new double[graph.size()];
    Arrays.fill(distances, Double.POSITIVE_INFINITY);
    bucketsPerUnit = 1 / delta(graph);
    waiting = new Buckets[job.threads()];
    Arrays.setAll(waiting, worker -> new Buckets());
  }

  /** Infinite for a vertex that is not reached. No weight may be negative. */
  public static double[] from(Csr graph, int source, Job job) {
    WeightedDistances search = new WeightedDistances(graph, job);
    search.distances[source] = 0;
    search.waiting[0].add(0, source);
    IntArrayList vertices = new IntArrayList();
    for (long bucket = search.take(vertices); bucket >= 0; bucket = search.take(vertices)) {
      job.checkCancelled();
      search.relax(bucket, vertices);
    }
    return search.distances;
  }

  /** So wide that a vertex has about one lighter edge, which keeps repeated work rare. */
  private static double delta(Csr graph) {
    double[] sample = new double[Math.min(SAMPLED_WEIGHTS, graph.edgeCount())];
    Arrays.setAll(sample, i -> graph.weight((int) ((long) i * graph.edgeCount() / sample.length)));
    Arrays.sort(sample);
    double degree = Math.max(2, graph.edgeCount() / (double) graph.size());
    for (int i = (int) (sample.length / degree); i < sample.length; i++) {
      if (sample[i] >= Double.MIN_NORMAL) {
        return sample[i];
      }
    }
    return 1;
  }

  /** Moves the lowest bucket into the list and returns its number, or -1 if none is left. */
  private long take(IntArrayList vertices) {
    long lowest = -1;
    for (Buckets buckets : waiting) {
      if (!buckets.numbers.isEmpty() && (lowest < 0 || buckets.numbers.firstLong() < lowest)) {
        lowest = buckets.numbers.firstLong();
      }
    }
    vertices.clear();
    for (Buckets buckets : waiting) {
      if (!buckets.numbers.isEmpty() && buckets.numbers.firstLong() == lowest) {
        IntArrayList list = buckets.vertices.remove(buckets.numbers.dequeueLong());
        vertices.addElements(vertices.size(), list.elements(), 0, list.size());
      }
    }
    return lowest;
  }

  private void relax(long bucket, IntArrayList list) {
    int[] vertices = list.elements();
    double[] current = DoubleArrays.grow(waiting[0].known, list.size(), 0);
    waiting[0].known = current;
    gatherDistances(vertices, list.size(), current);
    int count = 0;
    for (int i = 0; i < list.size(); i++) {
      // A vertex that fell to an earlier bucket was relaxed there.
      vertices[count] = vertices[i];
      count += (int) (~(bucketOf(current[i]) - bucket) >>> 63);
    }
    if (count < LEAST_SHARED_BUCKET) {
      relax(vertices, 0, count, waiting[0]);
    } else {
      Ranges.forEach(
          job,
          count,
          VERTICES_PER_TASK,
          (from, to, worker) -> relax(vertices, from, to, waiting[worker]));
    }
  }

  private void gatherDistances(int[] vertices, int count, double[] gathered) {
    for (int i = 0; i < count; i++) {
      gathered[i] = distances[vertices[i]];
    }
  }

  /** Memory is read in passes that decide nothing, so that many cache misses are under way. */
  private void relax(int[] vertices, int from, int to, Buckets lowered) {
    int[] targets = graph.targets;
    for (int first = from; first < to; first += VERTICES_PER_PASS) {
      int last = Math.min(to, first + VERTICES_PER_PASS);
      fetchEdges(vertices, first, last, lowered);
      int[] heads = lowered.heads;
      double[] offers = lowered.offers;
      int count = 0;
      for (int i = 0; i < last - first; i++) {
        double distance = distances[vertices[first + i]];
        for (int edge = lowered.firsts[i], end = lowered.ends[i]; edge < end; edge++) {
          heads[count] = targets[edge];
          offers[count++] = distance + graph.weight(edge);
        }
      }
      gatherDistances(heads, count, lowered.known);
      for (int i = keepLower(heads, offers, lowered.known, count) - 1; i >= 0; i--) {
        if (lower(heads[i], offers[i])) {
          lowered.add(bucketOf(offers[i]), heads[i]);
        }
      }
    }
  }

  /** Finds the lists of some vertices, and reads the ends of each into the cache. */
  private void fetchEdges(int[] vertices, int from, int to, Buckets lowered) {
    int count = 0;
    for (int i = 0; i < to - from; i++) {
      lowered.firsts[i] = graph.first(vertices[from + i]);
      lowered.ends[i] = graph.end(vertices[from + i]);
      count += lowered.ends[i] - lowered.firsts[i];
    }
    lowered.makeRoom(count);
    double fetched = 0;
    for (int i = 0, lastEdge = graph.edgeCount() - 1; count > 0 && i < to - from; i++) {
      int first = Math.min(lowered.firsts[i], lastEdge);
      int last = Math.min(lowered.ends[i], lastEdge);
      fetched +=
          (graph.target(first) ^ graph.target(last)) + graph.weight(first) + graph.weight(last);
    }
    lowered.fetched = fetched;
  }

  /** Distances are never negative, so they are ordered as their bits are. */
  private static int keepLower(int[] heads, double[] offers, double[] known, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      double offer = offers[i];
      heads[kept] = heads[i];
      offers[kept] = offer;
      kept +=
          (int) ((Double.doubleToRawLongBits(offer) - Double.doubleToRawLongBits(known[i])) >>> 63);
    }
    return kept;
  }

  /** Threads meet after each bucket, so the exchange needs no fence. */
  private boolean lower(int vertex, double offered) {
    double known = distances[vertex];
    while (offered < known) {
      if (DISTANCE.weakCompareAndSetPlain(distances, vertex, known, offered)) {
        return true;
      }
      known = (double) DISTANCE.getOpaque(distances, vertex);
    }
    return false;
  }

  private long bucketOf(double distance) {
    return (long) (distance * bucketsPerUnit);
  }
}
