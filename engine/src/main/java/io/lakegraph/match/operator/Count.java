package io.lakegraph.match.operator;

import io.lakegraph.data.Batch;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import io.lakegraph.plan.Executable;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.UnaryNode;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Counts the matches of a shape for each row, and drops the rows that have none.
 *
 * @param weightBefore the input column that says how many matches each row stands for already
 * @param weight the column for that number times the shape's count; null if any match is enough
 */
public record Count(
    PlanNode input,
    Shape shape,
    @Nullable Symbol weightBefore,
    @Nullable Symbol weight,
    List<Symbol> outputs)
    implements UnaryNode, Executable {
  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new Count(newInput, shape, weightBefore, weight, outputs);
  }

  @Override
  public Flow flow(List<Flow> inputs, Job job) {
    return consumers -> {
      Supplier<Shape.Counter> counters = shape.prepare(job, weight == null);
      inputs.get(0).run(worker -> new Weigher(this, counters.get(), consumers.apply(worker)));
    };
  }

  @Override
  public String describe() {
    return (weight == null ? "Exists " : "Count ") + shape;
  }

  private static final class Weigher extends Stage {
    private final Shape.Counter counter;
    private final int[] endColumns;
    private final int[] keptColumns;
    private final int weightColumn;

    Weigher(Count node, Shape.Counter counter, BatchConsumer out) {
      super(out);
      this.counter = counter;
      List<Symbol> layout = node.input.outputs();
      endColumns = Columns.positions(layout, node.shape.ends());
      keptColumns = Columns.positions(layout, node.outputs);
      weightColumn = node.weightBefore == null ? -1 : layout.indexOf(node.weightBefore);
    }

    @Override
    public boolean accept(Batch batch) {
      long[][] ends = new long[endColumns.length][];
      for (int i = 0; i < ends.length; i++) {
        ends[i] = Columns.longs(batch, endColumns[i]);
      }
      long[] weights = counter.count(ends, batch.size());
      if (weightColumn >= 0) {
        multiply(weights, Columns.longs(batch, weightColumn));
      }
      int[] rows = new int[batch.size()];
      int count = dropZeros(weights, rows);
      Vector column = new LongVector(Type.BIGINT, weights, count, null);
      return count == 0
          || out.accept(Columns.gather(batch, keptColumns, rows, count, added -> column));
    }

    private static void multiply(long[] weights, long[] factors) {
      for (int row = 0; row < weights.length; row++) {
        weights[row] = Counts.multiply(weights[row], factors[row]);
      }
    }

    private static int dropZeros(long[] weights, int[] rows) {
      int count = 0;
      for (int row = 0; row < rows.length; row++) {
        long value = weights[row];
        weights[count] = value;
        rows[count] = row;
        count += (int) (-value >>> 63);
      }
      return count;
    }
  }
}
