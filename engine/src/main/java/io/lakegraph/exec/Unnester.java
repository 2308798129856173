package io.lakegraph.exec;

import io.lakegraph.data.Batch;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import io.lakegraph.expr.Evaluator;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Job;
import io.lakegraph.plan.Unnest;
import java.util.List;

/** Runs an {@link Unnest} for one worker, a batch at a time however long the arrays are. */
final class Unnester implements BatchConsumer {
  private final Job job;
  private final Type elementType;
  private final Evaluator arrays;
  private final BatchConsumer out;

  Unnester(Job job, Unnest node, BatchConsumer out) {
    this.job = job;
    this.elementType = node.element().type();
    this.arrays = Evaluator.compile(node.array(), node.input().outputs());
    this.out = out;
  }

  @Override
  public boolean accept(Batch batch) {
    Vector lists = arrays.evaluate(batch);
    long remaining = 0;
    for (int row = 0; row < batch.size(); row++) {
      remaining += elements(lists, row).size();
    }
    int row = 0;
    int ordinal = 0;
    while (remaining > 0) {
      int count = (int) Math.min(remaining, job.batchRows());
      int[] rows = new int[count];
      long[] ordinals = new long[count];
      VectorBuilder values = new VectorBuilder(elementType, count);
      for (int i = 0; i < count; i++) {
        while (ordinal == elements(lists, row).size()) {
          row++;
          ordinal = 0;
        }
        values.add(elements(lists, row).get(ordinal));
        rows[i] = row;
        ordinals[i] = ++ordinal;
      }
      job.checkCancelled();
      Vector counted = new LongVector(Type.BIGINT, ordinals, count, null);
      if (!out.accept(batch.gather(rows, count).append(values.build(), counted))) {
        return false;
      }
      remaining -= count;
    }
    return true;
  }

  private static List<?> elements(Vector lists, int row) {
    return lists.get(row) instanceof List<?> list ? list : List.of();
  }

  @Override
  public void finish() {
    out.finish();
  }
}
