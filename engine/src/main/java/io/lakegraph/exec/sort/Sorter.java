package io.lakegraph.exec.sort;

import io.lakegraph.data.Batch;
import io.lakegraph.exec.batch.Batches;
import io.lakegraph.exec.batch.MorselBatch;
import io.lakegraph.exec.spill.RowStore;
import io.lakegraph.exec.spill.Workspace;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.Progress;
import io.lakegraph.flow.Worker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort of any number of rows. Workers hold their rows until the budget runs out, then
 * write them as sorted runs; if none had to, all rows are sorted together in memory.
 */
public final class Sorter {
  private static final int SORT_BYTES_PER_ROW = 2 * Long.BYTES;
  private static final int BATCHES_PER_TASK = 16;

  private final Workspace workspace;
  private final Job job;
  private final List<SortColumn> keys;
  private final List<Buffer> buffers = Collections.synchronizedList(new ArrayList<>());
  private final Runs runs;

  public Sorter(Workspace workspace, List<SortColumn> keys) {
    this.workspace = workspace;
    this.job = workspace.job();
    this.keys = keys;
    this.runs = new Runs(workspace, keys);
  }

  /** A consumer for one worker's rows. */
  public BatchConsumer input(Worker worker) {
    Buffer buffer = new Buffer(worker);
    buffers.add(buffer);
    return buffer;
  }

  public boolean hasSpilled() {
    return !runs.isEmpty();
  }

  /** Gives out the rows in order, on this thread, once all are in. */
  public boolean drain(BatchConsumer out) {
    return drain(0, out);
  }

  /** As the other {@code drain}, without the first rows; those in memory are never copied. */
  boolean drain(long skipped, BatchConsumer out) {
    if (hasSpilled()) {
      job.parallel(buffers.size(), (index, worker) -> buffers.get(index).spill());
      AtomicLong toSkip = new AtomicLong(skipped);
      return runs.merge(
          batch -> {
            int from = (int) Math.min(batch.size(), toSkip.get());
            toSkip.addAndGet(-from);
            return from == batch.size() || out.accept(batch.slice(from, batch.size() - from));
          });
    }
    Batch all = takeAll();
    return all == null
        || all.size() <= skipped
        || emit(RowSorter.sort(all, keys, job, true), (int) skipped, all.size(), out);
  }

  private @Nullable Batch takeAll() {
    List<MorselBatch> parts = new ArrayList<>();
    for (Buffer buffer : buffers) {
      parts.addAll(buffer.parts);
      buffer.parts.clear();
    }
    return parts.isEmpty() ? null : Batches.concat(MorselBatch.inRowOrder(parts), job);
  }

  /** Picking rows out of order is bound by cache misses, so all threads do it, a wave at a time. */
  private boolean emit(RowSorter sorted, int skipped, int size, BatchConsumer out) {
    int batchRows = job.batchRows();
    long batchesLeft = (size - skipped + (long) batchRows - 1) / batchRows;
    long mostBatches = size < Batches.PARALLEL_ROWS ? 1 : (long) BATCHES_PER_TASK * job.threads();
    Progress.Step step = job.progress().start("sorting", batchesLeft);
    for (int done = skipped; batchesLeft > 0; ) {
      Batch[] wave = new Batch[(int) Math.min(batchesLeft, mostBatches)];
      int first = done;
      job.parallel(
          wave.length,
          (index, worker) -> {
            int from = first + index * batchRows;
            wave[index] = Batches.compact(sorted.rows(from, Math.min(batchRows, size - from)));
          });
      for (Batch batch : wave) {
        job.checkCancelled();
        if (!out.accept(batch)) {
          return false;
        }
        step.advance();
        done += batch.size();
        batchesLeft--;
      }
    }
    return true;
  }

  private final class Buffer implements BatchConsumer {
    private final Worker worker;
    private final Workspace.Reservation memory = workspace.reservation(1);
    private final List<MorselBatch> parts = new ArrayList<>();
    private RowStore.Size size = RowStore.Size.NONE;

    Buffer(Worker worker) {
      this.worker = worker;
    }

    @Override
    public boolean accept(Batch batch) {
      parts.add(new MorselBatch(worker.morsel(), Batches.compact(batch)));
      size = size.plus(RowStore.Size.of(batch));
      // The rows are held twice while they are put together, and once beside the sort's arrays.
      long needed = size.bytes() + Math.max(size.bytes(), size.rows() * SORT_BYTES_PER_ROW);
      if (size.cells() * job.threads() > Batches.MOST_CELLS / 8 * 7 || !memory.resize(needed)) {
        spill();
      }
      return true;
    }

    void spill() {
      if (!parts.isEmpty()) {
        Batch all = Batches.concat(parts.stream().map(MorselBatch::withMorselColumn).toList());
        parts.clear();
        runs.add(all);
      }
      size = RowStore.Size.NONE;
      memory.resize(0);
    }
  }
}
