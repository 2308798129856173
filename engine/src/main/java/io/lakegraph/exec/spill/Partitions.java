package io.lakegraph.exec.spill;

import io.lakegraph.data.Batch;
import io.lakegraph.exec.batch.Batches;
import io.lakegraph.exec.hash.Hashes;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Flow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rows that are split by the hash of their first columns, so that equal keys are in one store. */
public final class Partitions {
  /** Splitting more rows at a time would fall out of the processor's caches. */
  private static final long MOST_BYTES_PER_SPLIT = 2 << 20;

  private final Workspace workspace;
  private final RowStore[] stores;
  private final int keyCount;
  private final int level;

  /** Each level has its own hash, so that the rows of one partition can be split again. */
  public Partitions(Workspace workspace, int count, int keyCount, int level, boolean mayUseMemory) {
    this.workspace = workspace;
    this.keyCount = keyCount;
    this.level = level;
    this.stores = new RowStore[count];
    Arrays.setAll(stores, i -> new RowStore(workspace, mayUseMemory));
  }

  public int count() {
    return stores.length;
  }

  public RowStore get(int partition) {
    return stores[partition];
  }

  /** How much to give {@link #add} at a time, so that its pieces are not tiny. */
  public long bytesPerSplit() {
    return Math.min(MOST_BYTES_PER_SPLIT, workspace.guaranteedBytesPerThread() / 2);
  }

  public void addAll(Flow flow) {
    flow.run(worker -> new Writer());
  }

  /** May be called from any thread. Rows with equal keys keep their order. */
  public void add(Batch batch) {
    int size = batch.size();
    long[] targets = Hashes.of(batch.columns(0, keyCount), size, level);
    int[] counts = new int[stores.length];
    for (int row = 0; row < size; row++) {
      targets[row] = ((targets[row] >>> 32) * stores.length) >>> 32;
      counts[(int) targets[row]]++;
    }
    int[][] rows = new int[stores.length][];
    Arrays.setAll(rows, partition -> new int[counts[partition]]);
    for (int row = size - 1; row >= 0; row--) {
      int partition = (int) targets[row];
      rows[partition][--counts[partition]] = row;
    }
    for (int partition = 0; partition < stores.length; partition++) {
      if (rows[partition].length > 0) {
        stores[partition].add(batch.gather(rows[partition], rows[partition].length));
      }
    }
  }

  private final class Writer implements BatchConsumer {
    private final List<Batch> waiting = new ArrayList<>();
    private long waitingBytes;

    @Override
    public boolean accept(Batch batch) {
      waiting.add(Batches.compact(batch));
      waitingBytes += Batches.heldBytes(batch);
      if (waitingBytes >= bytesPerSplit()) {
        finish();
      }
      return true;
    }

    @Override
    public void finish() {
      if (!waiting.isEmpty()) {
        add(Batches.concat(waiting));
        waiting.clear();
        waitingBytes = 0;
      }
    }
  }
}
