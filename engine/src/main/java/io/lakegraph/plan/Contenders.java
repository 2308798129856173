package io.lakegraph.plan;

import io.lakegraph.data.Batch;
import io.lakegraph.data.DoubleOrder;
import io.lakegraph.data.Vector;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import it.unimi.dsi.fastutil.longs.LongComparators;
import it.unimi.dsi.fastutil.longs.LongHeapPriorityQueue;
import java.util.List;

/**
 * Drops each row that {@code count} earlier rows beat on one number. It stands below a top-k sort,
 * so that the sort's other columns are fetched for few rows. Ties and NULLs all pass.
 */
public record Contenders(PlanNode input, SortKey key, int count) implements UnaryNode, Executable {
  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new Contenders(newInput, key, count);
  }

  @Override
  public String describe() {
    return "Contenders for the top " + count + " by " + key;
  }

  @Override
  public Flow flow(List<Flow> inputs, Job job) {
    int column = input.outputs().indexOf(key.symbol());
    return consumers ->
        inputs
            .get(0)
            .run(
                worker ->
                    new Screen(column, key.descending() ? -1 : 0, count, consumers.apply(worker)));
  }

  private static final class Screen implements BatchConsumer {
    private final int column;
    private final long inversion;
    private final int count;
    private final BatchConsumer out;
    private final LongHeapPriorityQueue worstFirst =
        new LongHeapPriorityQueue(LongComparators.OPPOSITE_COMPARATOR);
    private long bar = Long.MAX_VALUE;
    private int[] passed = {};

    Screen(int column, long inversion, int count, BatchConsumer out) {
      this.column = column;
      this.inversion = inversion;
      this.count = count;
      this.out = out;
    }

    @Override
    public boolean accept(Batch batch) {
      Vector values = batch.column(column);
      long[] codes = DoubleOrder.codes(values);
      passed = passed.length < batch.size() ? new int[batch.size()] : passed;
      int found = 0;
      for (int row = 0; row < batch.size(); row++) {
        if (values.isNull(row) || admit(codes[row] ^ inversion)) {
          passed[found++] = row;
        }
      }
      return found == 0 || out.accept(found == batch.size() ? batch : batch.gather(passed, found));
    }

    private boolean admit(long code) {
      if (code < bar) {
        worstFirst.enqueue(code);
        if (worstFirst.size() > count) {
          worstFirst.dequeueLong();
        }
        bar = worstFirst.size() == count ? worstFirst.firstLong() : bar;
      }
      return code <= bar;
    }

    @Override
    public void finish() {
      out.finish();
    }
  }
}
