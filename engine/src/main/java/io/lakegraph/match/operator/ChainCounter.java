package io.lakegraph.match.operator;

import io.lakegraph.flow.Job;
import org.jspecify.annotations.Nullable;

/** Counts the walks along a chain. The index holds each vertex's number of walks to the anchor. */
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
    index.increment(vertex);
  }

  @Override
  void indexNear(int[] vertices, int from, int to, long @Nullable [] filter, int lastPosition) {
    for (int position = from; position < to; position++) {
      int vertex = vertices[position];
      if (VertexFilter.permits(filter, vertex)) {
        index.increment(vertex);
      }
    }
  }

  @Override
  boolean lookUp(int vertex) {
    return add(index.get(vertex));
  }

  @Override
  boolean probe(int[] vertices, int from, int to) {
    long sum = 0;
    for (int position = from; position < to; position++) {
      sum += index.get(vertices[position]);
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
