package io.lakegraph.algorithm.kernel;

import io.lakegraph.flow.Job;
import java.util.Arrays;

/**
 * Strongly connected components, by Pearce's form of Tarjan's depth-first search, with the
 * recursion kept in arrays.
 *
 * <p>{@code marks[v]} is 0 before v is visited, then the earliest visit that v is known to reach,
 * and at last its component. Components are numbered down from the vertex count and visits up from
 * 1, so a finished vertex never looks earlier than an open one.
 */
public final class StrongComponents {
  private final Csr graph;
  private final Job job;
  private final int[] marks;
  private final int[] path;
  private final int[] nextEdges;
  private final int[] visits;
  private final int[] undecided;
  private int undecidedCount;
  private int open;
  private int nextComponent;

  private StrongComponents(Csr graph, Job job) {
    this.graph = graph;
    this.job = job;
    marks = new int[graph.size()];
    path = new int[graph.size()];
    nextEdges = new int[graph.size()];
    visits = new int[graph.size()];
    undecided = new int[graph.size()];
    nextComponent = graph.size();
  }

  /** For each vertex, a number below the vertex count that only its component has. */
  public static int[] of(Csr graph, Job job) {
    StrongComponents search = new StrongComponents(graph, job);
    for (int vertex = 0; vertex < graph.size(); vertex++) {
      if (search.marks[vertex] == 0) {
        search.searchFrom(vertex);
      }
    }
    Arrays.setAll(search.marks, vertex -> search.marks[vertex] - 1);
    return search.marks;
  }

  private void searchFrom(int root) {
    int[] targets = graph.targets;
    int depth = 0;
    visit(root, depth);
    while (depth >= 0) {
      int vertex = path[depth];
      int edge = nextEdges[depth];
      int end = graph.end(vertex);
      int earliest = marks[vertex];
      for (; edge < end && marks[targets[edge]] != 0; edge++) {
        earliest = Math.min(earliest, marks[targets[edge]]);
      }
      marks[vertex] = earliest;
      if (edge < end) {
        nextEdges[depth] = edge;
        visit(targets[edge], ++depth);
      } else {
        leave(vertex, visits[depth--]);
      }
    }
  }

  private void visit(int vertex, int depth) {
    Ranges.checkCancelled(job, vertex);
    path[depth] = vertex;
    nextEdges[depth] = graph.first(vertex);
    visits[depth] = ++open;
    marks[vertex] = open;
  }

  private void leave(int vertex, int visit) {
    undecided[undecidedCount++] = vertex;
    if (marks[vertex] == visit) {
      while (undecidedCount > 0 && marks[undecided[undecidedCount - 1]] >= visit) {
        marks[undecided[--undecidedCount]] = nextComponent;
        open--;
      }
      nextComponent--;
    }
  }
}
