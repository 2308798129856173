package io.lakegraph.match.operator;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Kind;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Vector;
import io.lakegraph.expr.Evaluator;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.plan.Executable;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.UnaryNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Repeats each row for every vertex of some labels that one of the keys names.
 *
 * @param keys ids, or vertices, computed from the row
 * @param outputs any of the input's symbols and the vertex
 */
public record Lookup(
    PlanNode input,
    GraphSnapshot graph,
    Symbol vertex,
    BitSet labels,
    List<Expr> keys,
    List<Symbol> outputs)
    implements UnaryNode, Executable {
  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new Lookup(newInput, graph, vertex, labels, keys, outputs);
  }

  @Override
  public Flow flow(List<Flow> inputs, Job job) {
    return consumers -> inputs.get(0).run(worker -> new Finder(this, job, consumers.apply(worker)));
  }

  @Override
  public String describe() {
    String names = Labels.describe(graph.schema().vertices(), labels);
    return "Lookup (" + vertex + names + ") by " + Plans.listed(keys);
  }

  private static final class Finder extends Stage {
    private final Lookup node;
    private final Job job;
    private final List<Evaluator> keys = new ArrayList<>();
    private final int[] keptColumns;

    Finder(Lookup node, Job job, BatchConsumer out) {
      super(out);
      this.node = node;
      this.job = job;
      List<Symbol> layout = node.input.outputs();
      node.keys.forEach(key -> keys.add(Evaluator.compile(key, layout)));
      keptColumns = Columns.positions(layout, node.outputs);
    }

    /** Many keys take few rows at a time, so that what is found stays about a batch. */
    @Override
    public boolean accept(Batch batch) {
      int rows = Math.max(1, job.batchRows() / keys.size());
      for (int from = 0; from < batch.size(); from += rows) {
        if (!find(batch.slice(from, Math.min(rows, batch.size() - from)))) {
          return false;
        }
      }
      return true;
    }

    private boolean find(Batch batch) {
      List<int[]> found = new ArrayList<>();
      BitSet labels = node.labels;
      for (Evaluator key : keys) {
        Vector values = key.evaluate(batch);
        for (int label = labels.nextSetBit(0); label >= 0; label = labels.nextSetBit(label + 1)) {
          found.add(
              values.type().kind() == Kind.VERTEX
                  ? members(label, (LongVector) values)
                  : node.graph.lookup(label, values));
        }
      }
      int[] rows = new int[batch.size() * found.size()];
      long[] vertices = new long[rows.length];
      int count = 0;
      for (int row = 0; row < batch.size(); row++) {
        int end = addDistinct(found, row, vertices, count);
        Arrays.fill(rows, count, end, row);
        count = end;
      }
      Vector column = new LongVector(node.vertex.type(), vertices, count, null);
      return job.emit(Columns.gather(batch, keptColumns, rows, count, added -> column), out);
    }

    private int[] members(int label, LongVector references) {
      int[] vertices = new int[references.size()];
      for (int row = 0; row < vertices.length; row++) {
        int vertex = (int) references.values()[row];
        vertices[row] =
            !references.isNull(row) && node.graph.labelOf(vertex) == label ? vertex : -1;
      }
      return vertices;
    }

    /** Puts what the keys found for one row at a position, each vertex once, and gives the end. */
    private static int addDistinct(List<int[]> found, int row, long[] vertices, int start) {
      int end = start;
      for (int i = 0; i < found.size(); i++) {
        vertices[end] = found.get(i)[row];
        end += vertices[end] >= 0 ? 1 : 0;
      }
      if (end - start < 2) {
        return end;
      }
      Arrays.sort(vertices, start, end);
      int kept = start + 1;
      for (int i = kept; i < end; i++) {
        if (vertices[i] != vertices[kept - 1]) {
          vertices[kept++] = vertices[i];
        }
      }
      return kept;
    }
  }
}
