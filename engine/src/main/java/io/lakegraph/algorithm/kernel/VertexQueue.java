package io.lakegraph.algorithm.kernel;

/** The vertices that wait for another look, first in first out, each at most once. */
final class VertexQueue {
  private final int[] ring;
  private final boolean[] idle;
  private int head;
  private int size;

  /** Starts with all vertices, in the order given. Takes the array over. */
  VertexQueue(int[] vertices) {
    ring = vertices;
    idle = new boolean[vertices.length];
    size = vertices.length;
  }

  boolean isEmpty() {
    return size == 0;
  }

  int take() {
    int vertex = ring[head];
    head = head + 1 == ring.length ? 0 : head + 1;
    size--;
    idle[vertex] = true;
    return vertex;
  }

  /** Adds the neighbours that are in another group than the vertex. */
  void addNeighboursOutside(Csr graph, int vertex, int[] groups) {
    for (int edge = graph.first(vertex), end = graph.end(vertex); edge < end; edge++) {
      int target = graph.target(edge);
      if (idle[target] && groups[target] != groups[vertex]) {
        idle[target] = false;
        int untilWrap = ring.length - head;
        ring[size < untilWrap ? head + size : size - untilWrap] = target;
        size++;
      }
    }
  }
}
