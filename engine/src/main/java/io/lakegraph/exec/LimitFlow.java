package io.lakegraph.exec;

import io.lakegraph.data.Batch;
import io.lakegraph.exec.batch.Batches;
import io.lakegraph.exec.batch.MorselBatch;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.Relay;
import io.lakegraph.flow.Worker;
import io.lakegraph.plan.Limit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * Runs a {@link Limit}. A small one takes the first rows in row order, whichever workers make them.
 * A large one takes rows as they arrive, in constant memory; that is still the first rows of an
 * input that comes through one worker, as a sorted one does.
 */
final class LimitFlow implements Flow {
  private static final long MOST_ROWS_HELD = 1 << 17;

  private final Job job;
  private final Flow input;
  private final long offset;
  private final long end;

  LimitFlow(Job job, Flow input, Limit node) {
    this.job = job;
    this.input = input;
    this.offset = node.offset();
    this.end = node.end();
  }

  @Override
  public void run(Function<Worker, BatchConsumer> consumers) {
    if (end == offset) {
      return;
    }
    AtomicLong seen = new AtomicLong();
    (end <= MOST_ROWS_HELD ? firstRows() : input)
        .run(
            worker -> {
              BatchConsumer out = consumers.apply(worker);
              return new Relay(out, batch -> pass(batch, seen.getAndAdd(batch.size()), out));
            });
  }

  private boolean pass(Batch batch, long rowsBefore, BatchConsumer out) {
    long from = Math.max(0, offset - rowsBefore);
    long to = Math.min(batch.size(), end - rowsBefore);
    return (from >= to || out.accept(batch.slice((int) from, (int) (to - from))))
        && rowsBefore + batch.size() < end;
  }

  private Flow firstRows() {
    FirstRows first = new FirstRows();
    input.run(worker -> batch -> first.add(worker.morsel(), batch));
    List<Batch> batches = MorselBatch.inRowOrder(first.parts);
    return job.morsels(
        "limiting", 1, (morsel, worker, out) -> batches.stream().allMatch(out::accept));
  }

  /** The earliest batches so far, with no more of them than it takes to reach the end. */
  private final class FirstRows {
    private final List<MorselBatch> parts = new ArrayList<>();
    private long rows;

    /** False once the rows up to this batch are enough. */
    synchronized boolean add(long morsel, Batch batch) {
      int place = parts.size();
      while (place > 0 && parts.get(place - 1).morsel() > morsel) {
        place--;
      }
      Batch useful = batch.slice(0, (int) Math.min(batch.size(), end));
      parts.add(place, new MorselBatch(morsel, Batches.compact(useful)));
      rows += useful.size();
      while (rows - parts.get(parts.size() - 1).batch().size() >= end) {
        rows -= parts.remove(parts.size() - 1).batch().size();
      }
      return rows < end || place < parts.size() - 1;
    }
  }
}
