package io.lakegraph.algorithm;

import io.lakegraph.algorithm.Computation.Column;
import io.lakegraph.algorithm.Parameter.Form;
import io.lakegraph.algorithm.Subgraph.Numbering;
import io.lakegraph.algorithm.kernel.Csr;
import io.lakegraph.algorithm.kernel.Similarity;
import io.lakegraph.data.Type;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The calls that compare the neighbours of vertices. No vertex is its own neighbour. */
final class Neighbourhoods {
  private static final Parameter A = Parameter.required("a", Form.ID);
  private static final Parameter B = Parameter.required("b", Form.ID);
  private static final Parameter A_LABEL = Parameter.optional("a_label", Form.LABELS, null);
  private static final Parameter B_LABEL = Parameter.optional("b_label", Form.LABELS, null);
  private static final Parameter TOP = Parameter.optional("k", Form.COUNT, 10L);
  private static final int VERTICES_PER_MORSEL = 256;

  private Neighbourhoods() {}

  static Algorithm commonNeighbours() {
    return Algorithm.of(
        selection ->
            new Computation(
                Numbering.STORED,
                graph -> VertexRows.of(graph, Pair.in(graph).shared().stream().toArray()),
                Column.ID),
        A,
        B,
        A_LABEL,
        B_LABEL);
  }

  static Algorithm jaccardSimilarity() {
    return Algorithm.of(
        selection ->
            new Computation(
                Numbering.STORED,
                graph -> {
                  Pair pair = Pair.in(graph);
                  return VertexRows.of(
                      graph,
                      new int[] {pair.a()},
                      VertexRows.longs(vertex -> pair.b()),
                      VertexRows.doubles(vertex -> pair.jaccard()));
                },
                Column.vertex("vertex_a"),
                Column.vertex("vertex_b"),
                Column.of("jaccard_coefficient", Type.DOUBLE)),
        A,
        B,
        A_LABEL,
        B_LABEL);
  }

  /** The two vertices that a call names, and their neighbours in either direction. */
  private record Pair(int a, int b, BitSet ofA, BitSet ofB) {
    static Pair in(Subgraph graph) {
      int a = graph.find(A, A_LABEL);
      int b = graph.find(B, B_LABEL);
      List<Csr> directions = List.of(graph.forward(), graph.backward());
      return new Pair(a, b, neighbours(directions, a), neighbours(directions, b));
    }

    private static BitSet neighbours(List<Csr> directions, int vertex) {
      BitSet found = new BitSet();
      for (Csr edges : directions) {
        for (int edge = edges.first(vertex); edge < edges.end(vertex); edge++) {
          found.set(edges.target(edge));
        }
      }
      found.clear(vertex);
      return found;
    }

    BitSet shared() {
      BitSet both = (BitSet) ofA.clone();
      both.and(ofB);
      return both;
    }

    double jaccard() {
      return Similarity.jaccard(shared().cardinality(), ofA.cardinality(), ofB.cardinality());
    }
  }

  static Algorithm mostSimilar() {
    return Algorithm.of(
        selection -> {
          if (selection.arguments().count(TOP) == 0) {
            throw selection.arguments().invalid(TOP, "at least 1");
          }
          return new Computation(
              Numbering.DENSE,
              Neighbourhoods::similarRows,
              Column.ID,
              Column.vertex("other"),
              Column.of("similarity", Type.DOUBLE));
        },
        TOP,
        Parameter.DIRECTION);
  }

  private static Flow similarRows(Subgraph graph) {
    Job job = graph.job();
    Csr forward = graph.forward().simple(job);
    Csr backward = graph.backward().simple(job);
    int[] ranks = graph.ranks();
    int k = graph.arguments().count(TOP);
    Similarity[] searches = new Similarity[job.threads()];
    Arrays.setAll(searches, worker -> new Similarity(forward, backward, ranks));
    return VertexRows.byRange(
        graph,
        VERTICES_PER_MORSEL,
        (from, to, worker, out) -> {
          Similarity search = searches[worker.index()];
          PairRows rows = new PairRows();
          for (int vertex = from; vertex < to; vertex++) {
            job.checkCancelled();
            for (int other : search.mostSimilar(vertex, k)) {
              rows.add(vertex, other, search.score(other));
            }
            if (rows.size() >= job.batchRows() && !job.emit(rows.take(), out)) {
              return false;
            }
          }
          return job.emit(rows.take(), out);
        });
  }
}
