package io.lakegraph.exec.sort;

import io.lakegraph.data.Batch;
import io.lakegraph.exec.batch.Batches;
import io.lakegraph.exec.spill.RowStore;
import io.lakegraph.exec.spill.Workspace;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.Progress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorted runs on disk, and their merge. A row's last column is its morsel; ties go by that, then by
 * the order in which the runs were written, which together give the input's row order.
 */
final class Runs {
  private static final int MOST_MERGED = 64;
  private static final long LEAST_BLOCK_BYTES = 1 << 10;
  private static final long MOST_BLOCK_BYTES = 1 << 18;

  private final Workspace workspace;
  private final Job job;
  private final List<SortColumn> keys;
  private final List<RowStore> runs = Collections.synchronizedList(new ArrayList<>());

  Runs(Workspace workspace, List<SortColumn> keys) {
    this.workspace = workspace;
    this.job = workspace.job();
    this.keys = keys;
  }

  boolean isEmpty() {
    return runs.isEmpty();
  }

  /** Sorts one worker's rows and writes them as a run. */
  void add(Batch rows) {
    RowStore run = new RowStore(workspace, false);
    write(rows, RowSorter.sort(rows, keys, job, false)::rows, run);
    runs.add(run);
  }

  /** Blocks are small enough that a merge can hold a few of every run. */
  private void write(Batch rows, Job.RangeReader inOrder, RowStore run) {
    long share = job.memory().limitBytes() / 8 / MOST_MERGED;
    long blockBytes = Math.max(LEAST_BLOCK_BYTES, Math.min(MOST_BLOCK_BYTES, share));
    int blockRows = (int) Math.max(1, blockBytes * rows.size() / rows.estimatedBytes());
    for (int from = 0; from < rows.size(); from += blockRows) {
      job.checkCancelled();
      run.add(inOrder.read(from, Math.min(blockRows, rows.size() - from)));
    }
  }

  /** Gives out all rows in order, without their morsels. */
  boolean merge(BatchConsumer out) {
    List<RowStore> remaining = runs;
    while (remaining.size() > MOST_MERGED) {
      remaining = mergeNeighbours(remaining);
    }
    return merge(
        remaining,
        rows -> job.emit(new Batch(rows.size(), rows.columns(0, rows.columnCount() - 1)), out));
  }

  private List<RowStore> mergeNeighbours(List<RowStore> inputs) {
    List<RowStore> merged = new ArrayList<>();
    for (int from = 0; from < inputs.size(); from += MOST_MERGED) {
      RowStore run = new RowStore(workspace, false);
      merge(
          inputs.subList(from, Math.min(inputs.size(), from + MOST_MERGED)),
          rows -> {
            write(rows, rows::slice, run);
            return true;
          });
      merged.add(run);
    }
    return merged;
  }

  /**
   * Each round takes, from the blocks in memory, the rows that no unread row can precede, and sorts
   * them by radix; that is faster than comparing rows one at a time in a heap.
   */
  private boolean merge(List<RowStore> inputs, BatchConsumer out) {
    List<Cursor> cursors = inputs.stream().map(Cursor::new).toList();
    List<SortColumn> order = SortColumn.thenBy(keys, cursors.get(0).rows.columnCount() - 1);
    Progress.Step step =
        job.progress().start("merging", inputs.stream().mapToLong(RowStore::batchCount).sum());
    for (boolean last = false; !last; ) {
      Cursor bound = null;
      for (Cursor cursor : cursors) {
        cursor.refill(step);
        if (cursor.hasUnread() && (bound == null || cursor.endsBefore(bound, order))) {
          bound = cursor;
        }
      }
      last = bound == null;
      Batch round = take(cursors, bound, order);
      if (!out.accept(RowSorter.sort(round, order, job, true).rows(0, round.size()))) {
        return false;
      }
    }
    return true;
  }

  /** The rows up to the last one in memory of the bound, or all of them if there is no bound. */
  private static Batch take(List<Cursor> cursors, @Nullable Cursor bound, List<SortColumn> order) {
    Batch boundRows = bound == null ? null : bound.rows;
    boolean withTies = true;
    List<Batch> parts = new ArrayList<>();
    for (Cursor cursor : cursors) {
      Batch rows = cursor.rows;
      int count =
          boundRows == null
              ? rows.size()
              : SortColumn.countBefore(order, rows, boundRows, boundRows.size() - 1, withTies);
      parts.add(rows.slice(0, count));
      cursor.rows = rows.slice(count, rows.size() - count);
      withTies &= !cursor.equals(bound);
    }
    return Batches.concat(parts);
  }

  private static final class Cursor {
    private final RowStore run;
    private int nextBlock = 1;
    private Batch rows;

    Cursor(RowStore run) {
      this.run = run;
      this.rows = run.batch(0);
    }

    boolean hasUnread() {
      return nextBlock < run.batchCount();
    }

    void refill(Progress.Step step) {
      if (hasUnread() && rows.size() <= run.size(nextBlock).rows() / 2) {
        rows = Batches.concat(List.of(rows, run.batch(nextBlock++)));
        step.advance();
      }
    }

    boolean endsBefore(Cursor other, List<SortColumn> order) {
      return SortColumn.compare(order, rows, rows.size() - 1, other.rows, other.rows.size() - 1)
          < 0;
    }
  }
}
