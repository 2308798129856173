package io.lakegraph.exec.spill;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.exec.batch.Batches;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Batches that are kept in memory while the budget allows, and otherwise on disk. Any thread may
 * add; once all have stopped, any may read.
 */
public final class RowStore {
  private final Workspace workspace;
  private final boolean mayUseMemory;
  private final List<Entry> entries = new ArrayList<>();
  private List<Type> types = List.of();
  private Size size = Size.NONE;
  private long heldBytes;

  /**
   * How much some rows amount to.
   *
   * @param cells as {@link Batches#cells} counts them
   */
  public record Size(long rows, long bytes, long cells) {
    public static final Size NONE = new Size(0, 0, 0);

    public static Size of(Batch batch) {
      return new Size(batch.size(), Batches.heldBytes(batch), Batches.cells(batch));
    }

    public Size plus(Size other) {
      return new Size(rows + other.rows, bytes + other.bytes, cells + other.cells);
    }
  }

  /** The content is a batch or a block of the spill file. */
  private record Entry(long morsel, Size size, Object content) implements Comparable<Entry> {
    @Override
    public int compareTo(Entry other) {
      return Long.compare(morsel, other.morsel);
    }
  }

  public RowStore(Workspace workspace, boolean mayUseMemory) {
    this.workspace = workspace;
    this.mayUseMemory = mayUseMemory;
  }

  /** All of a flow's rows, in row order. */
  public static RowStore of(Flow flow, Workspace workspace) {
    RowStore store = new RowStore(workspace, true);
    flow.run(
        worker ->
            batch -> {
              store.add(worker.morsel(), batch);
              return true;
            });
    Collections.sort(store.entries);
    return store;
  }

  /** Adds at least one row after those so far. */
  public void add(Batch batch) {
    add(0, batch);
  }

  private void add(long morsel, Batch batch) {
    Size added = Size.of(batch);
    boolean inMemory = mayUseMemory && workspace.tryHold(added.bytes);
    Object content =
        inMemory ? Batches.compact(batch) : workspace.file().write(BatchCodec.encode(batch));
    synchronized (this) {
      if (!inMemory && types.isEmpty()) {
        types = Arrays.stream(batch.columns(0, batch.columnCount())).map(Vector::type).toList();
      }
      entries.add(new Entry(morsel, added, content));
      size = size.plus(added);
      heldBytes += inMemory ? added.bytes : 0;
    }
  }

  public Size size() {
    return size;
  }

  public Size size(int index) {
    return entries.get(index).size;
  }

  public int batchCount() {
    return entries.size();
  }

  public Batch batch(int index) {
    workspace.job().checkCancelled();
    Object content = entries.get(index).content;
    return content instanceof Batch batch
        ? batch
        : BatchCodec.decode(workspace.file().read((SpillFile.Block) content), types);
  }

  public Flow flow(String activity) {
    Job job = workspace.job();
    return size.rows <= job.batchRows()
        ? serialFlow(activity)
        : job.morsels(activity, batchCount(), (index, worker, out) -> job.emit(batch(index), out));
  }

  /** The rows in order, through one worker. */
  public Flow serialFlow(String activity) {
    Job job = workspace.job();
    return job.morsels(
        activity,
        1,
        (morsel, worker, out) -> {
          boolean more = true;
          for (int index = 0; more && index < batchCount(); index++) {
            more = out.accept(batch(index));
          }
          return more;
        });
  }

  /** Forgets the rows and gives back their memory. */
  public void clear() {
    entries.clear();
    size = Size.NONE;
    workspace.release(heldBytes);
    heldBytes = 0;
  }
}
