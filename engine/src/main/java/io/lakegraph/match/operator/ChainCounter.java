package io.lakegraph.match.operator;

import io.lakegraph.flow.Job;
import org.jspecify.annotations.Nullable;

/** Counts the walks along a chain. A vertex's slot exceeds the base by its number of walks. */
final class ChainCounter extends ChainWalker implements Shape.Counter {
  private final boolean anyIsEnough;
  private long[] counts = {};
  private long total;

  ChainCounter(Chain chain, Job job, boolean anyIsEnough) {
    super(chain, job);
    this.anyIsEnough = anyIsEnough;
  }

  @Override
  public long[] count(long[][] ends, int rows) {
    counts = new long[rows];
    walkRows(ends[0], ends[1], rows);
    return counts;
  }

  @Override
  boolean walkRow(int row, int vertex) {
    total = 0;
    walkFrom(vertex);
    counts[row] = total;
    return true;
  }

  @Override
  void startIndex(int mostEntries) {}

  @Override
  void indexFar(int vertex, int lastPosition) {
    slots[vertex] = Math.max(slots[vertex], base) + 1;
  }

  @Override
  void indexNear(int[] vertices, int from, int to, long @Nullable [] filter, int lastPosition) {
    int[] walks = slots;
    int floor = base;
    for (int position = from; position < to; position++) {
      int vertex = vertices[position];
      if (VertexFilter.permits(filter, vertex)) {
        walks[vertex] = Math.max(walks[vertex], floor) + 1;
      }
    }
  }

  @Override
  boolean lookUp(int vertex) {
    return add(Math.max(slots[vertex] - base, 0));
  }

  @Override
  boolean probe(int[] vertices, int from, int to) {
    int[] walks = slots;
    int floor = base;
    long sum = 0;
    for (int position = from; position < to; position++) {
      int excess = walks[vertices[position]] - floor;
      sum += excess & ~(excess >> 31);
    }
    return add(sum);
  }

  @Override
  boolean found(int middleFrom, int middleTo, int lastFrom, int lastTo) {
    return add((long) (middleTo - middleFrom) * (lastTo - lastFrom));
  }

  private boolean add(long walks) {
    total = Counts.add(total, walks);
    return !anyIsEnough || total == 0;
  }
}
