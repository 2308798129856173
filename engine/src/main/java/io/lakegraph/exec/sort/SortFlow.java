package io.lakegraph.exec.sort;

import io.lakegraph.data.Batch;
import io.lakegraph.exec.spill.Workspace;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.Worker;
import io.lakegraph.plan.Sort;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Runs a {@link Sort}, and gives out its rows through one worker. */
public final class SortFlow implements Flow {
  /** Beyond this, pruning to the first rows again and again costs more than one sort of all. */
  private static final int MOST_TOP_ROWS = 1 << 20;

  private final Job job;
  private final Flow input;
  private final List<SortColumn> keys;
  private final int columnCount;
  private final long offset;
  private final long limit;

  public SortFlow(Job job, Flow input, List<Symbol> layout, Sort node) {
    this.job = job;
    this.input = input;
    this.keys = SortColumn.of(node.keys(), layout);
    this.columnCount = layout.size();
    this.offset = node.offset();
    this.limit = node.limit();
  }

  @Override
  public void run(Function<Worker, BatchConsumer> consumers) {
    if (limit <= offset) {
      return;
    }
    try (Workspace workspace = new Workspace(job)) {
      boolean top = limit <= MOST_TOP_ROWS && !keys.isEmpty();
      Sorter sorter = new Sorter(workspace, top ? SortColumn.thenBy(keys, columnCount) : keys);
      input.run(
          worker ->
              top
                  ? new TopRows(workspace, keys, (int) limit, worker, sorter)
                  : sorter.input(worker));
      BatchConsumer out = consumers.apply(new Worker(0));
      AtomicLong wanted = new AtomicLong(limit - offset);
      sorter.drain(
          offset,
          batch -> {
            int count = (int) Math.min(batch.size(), wanted.get());
            Batch rows = new Batch(batch.size(), batch.columns(0, columnCount));
            return out.accept(rows.slice(0, count)) && wanted.addAndGet(-count) > 0;
          });
      out.finish();
    }
  }
}
