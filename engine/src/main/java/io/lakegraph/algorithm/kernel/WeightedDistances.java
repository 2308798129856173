package io.lakegraph.algorithm.kernel;

import io.lakegraph.flow.Job;
import it.unimi.dsi.fastutil.ints.IntArrayList;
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
    int count = 0;
    for (int i = 0; i < list.size(); i++) {
      // A vertex that fell to an earlier bucket was relaxed there.
      vertices[count] = vertices[i];
      count += bucketOf(distances[vertices[i]]) == bucket ? 1 : 0;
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

  private void relax(int[] vertices, int from, int to, Buckets lowered) {
    int[] targets = graph.targets;
    for (int i = from; i < to; i++) {
      int vertex = vertices[i];
      double distance = distances[vertex];
      for (int edge = graph.first(vertex), end = graph.end(vertex); edge < end; edge++) {
        double offered = distance + graph.weight(edge);
        if (offered < distances[targets[edge]] && lower(targets[edge], offered)) {
          lowered.add(bucketOf(offered), targets[edge]);
        }
      }
    }
  }

  private boolean lower(int vertex, double offered) {
    double known = distances[vertex];
    while (offered < known) {
      if (DISTANCE.compareAndSet(distances, vertex, known, offered)) {
        return true;
      }
      known = (double) DISTANCE.getVolatile(distances, vertex);
    }
    return false;
  }

  private long bucketOf(double distance) {
    return (long) (distance * bucketsPerUnit);
  }
}
