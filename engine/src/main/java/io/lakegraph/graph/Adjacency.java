package io.lakegraph.graph;

import io.lakegraph.graph.table.Lazy;
import java.util.function.Supplier;

/**
 * The edges of one label in one direction, as compressed sparse rows. The neighbours of vertex v
 * are {@code neighbors()[offsets()[v] .. offsets()[v + 1])}, in rising order and once for each
 * parallel edge. Only edges with both ends present are here. The arrays must not be changed.
 */
public final class Adjacency {
  private final int[] offsets;
  private final int[] neighbors;
  private final Lazy<int[]> ordinals;
  private final Lazy<Degrees> degrees = new Lazy<>(this::measureDegrees);
  private final Lazy<Boolean> parallelEdges = new Lazy<>(this::findParallelEdges);

  private record Degrees(int greatest, int vertices, double sumOfSquares) {}

  Adjacency(int capacity, int[] sortedVertices, int[] neighbors, Supplier<int[]> ordinals) {
    this.offsets = offsetsOf(sortedVertices, capacity);
    this.neighbors = neighbors;
    this.ordinals = new Lazy<>(ordinals);
  }

  /** One more entry than the graph's vertex capacity. */
  public int[] offsets() {
    return offsets;
  }

  /** Exactly {@link #size()} entries. */
  public int[] neighbors() {
    return neighbors;
  }

  /** The ordinal of the edge at each position of {@link #neighbors()}. */
  public int[] ordinals() {
    return ordinals.get();
  }

  public int size() {
    return neighbors.length;
  }

  public int degree(int vertex) {
    return offsets[vertex + 1] - offsets[vertex];
  }

  public int maxDegree() {
    return degrees.get().greatest;
  }

  /** How many vertices have at least one neighbour. */
  public int verticesWithEdges() {
    return degrees.get().vertices;
  }

  public double sumOfSquaredDegrees() {
    return degrees.get().sumOfSquares;
  }

  /** Whether some list holds a neighbour twice. The first call reads every list. */
  public boolean hasParallelEdges() {
    return parallelEdges.get();
  }

  private static int[] offsetsOf(int[] sortedVertices, int capacity) {
    int[] offsets = new int[capacity + 1];
    for (int i = 0; i < sortedVertices.length; i++) {
      offsets[sortedVertices[i] + 1] = i + 1;
    }
    for (int vertex = 0; vertex < capacity; vertex++) {
      offsets[vertex + 1] = Math.max(offsets[vertex], offsets[vertex + 1]);
    }
    return offsets;
  }

  private Degrees measureDegrees() {
    int greatest = 0;
    int vertices = 0;
    long squares = 0;
    for (int vertex = 0; vertex + 1 < offsets.length; vertex++) {
      int degree = degree(vertex);
      greatest = Math.max(greatest, degree);
      vertices += Math.min(degree, 1);
      squares += (long) degree * degree;
    }
    return new Degrees(greatest, vertices, (double) squares);
  }

  private boolean findParallelEdges() {
    for (int vertex = 0; vertex + 1 < offsets.length; vertex++) {
      for (int i = offsets[vertex] + 1; i < offsets[vertex + 1]; i++) {
        if (neighbors[i] == neighbors[i - 1]) {
          return true;
        }
      }
    }
    return false;
  }
}
