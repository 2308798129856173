package io.lakegraph.exec.batch;

import io.lakegraph.data.Batch;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.flow.Flow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A batch and the morsel that it came from, which gives its place in the row order. */
public record MorselBatch(long morsel, Batch batch) implements Comparable<MorselBatch> {
  /** The batches in row order, given that those of each morsel are in theirs. */
  public static List<Batch> inRowOrder(List<MorselBatch> parts) {
    List<MorselBatch> ordered = new ArrayList<>(parts);
    Collections.sort(ordered);
    List<Batch> batches = new ArrayList<>(ordered.size());
    for (MorselBatch part : ordered) {
      batches.add(part.batch);
    }
    return batches;
  }

  /** All of a flow's batches, in row order. */
  public static List<Batch> collect(Flow flow) {
    List<MorselBatch> parts = Collections.synchronizedList(new ArrayList<>());
    flow.run(worker -> batch -> parts.add(new MorselBatch(worker.morsel(), batch)));
    return inRowOrder(parts);
  }

  /** The rows with the morsel as a last column, so that a sort can break ties by it. */
  public Batch withMorselColumn() {
    long[] morsels = new long[batch.size()];
    Arrays.fill(morsels, morsel);
    return batch.append(new LongVector(Type.BIGINT, morsels, morsels.length, null));
  }

  @Override
  public int compareTo(MorselBatch other) {
    return Long.compare(morsel, other.morsel);
  }
}
