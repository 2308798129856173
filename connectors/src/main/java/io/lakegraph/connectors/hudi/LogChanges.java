package io.lakegraph.connectors.hudi;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.BytesVector;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.exec.hash.KeyTable;
import io.lakegraph.flow.Job;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.LongIterator;

/**
 * What a slice's logs do: the latest logged version of each record, and the row of the base file
 * that it applies to. Blocks may state those rows; otherwise they are found by record key.
 */
final class LogChanges {
  private static final long NOT_IN_BASE = Long.MAX_VALUE;

  private final MergeRules rules;
  private final boolean positional;
  private final KeyTable records;
  private final List<RowVersion> versions = new ArrayList<>();
  private final AtomicLongArray positions;
  private final @Nullable KeyFilter filter;

  /** The changes by their row in the base file, and then the records that it does not have. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Placed(long[] positions, List<RowVersion> versions) {
    /** The index of the first change at or after a row. */
    int firstFrom(long row) {
      int index = Arrays.binarySearch(positions, row);
      while (index > 0 && positions[index - 1] == row) {
        index--;
      }
      return index < 0 ? -index - 1 : index;
    }
  }

  LogChanges(Snapshot snapshot, Slice slice, MergeRules rules, LogDecoder decoder, Job job) {
    this.rules = rules;
    List<HoodieLogBlock> blocks = LogBlocks.of(snapshot, slice);
    this.positional = blocks.stream().allMatch(block -> statesPositions(block, slice));
    this.records = KeyTable.of(List.of(positional ? Type.BIGINT : Type.VARCHAR));
    for (HoodieLogBlock block : blocks) {
      HudiTable.guarded(decoder.file(block), () -> add(block, slice, decoder, job));
    }
    filter = positional ? null : new KeyFilter((BytesVector) records.keys(0, versions.size())[0]);
    positions = new AtomicLongArray(versions.size());
    long[] stated = positional ? ((LongVector) records.keys(0, versions.size())[0]).values() : null;
    for (int i = 0; i < versions.size(); i++) {
      positions.lazySet(i, stated == null ? NOT_IN_BASE : stated[i]);
    }
  }

  private static boolean statesPositions(HoodieLogBlock block, Slice slice) {
    return slice.baseInstant().equals(block.getBaseFileInstantTimeOfPositions())
        && block
            .getLogBlockHeader()
            .containsKey(HoodieLogBlock.HeaderMetadataType.RECORD_POSITIONS);
  }

  private boolean add(HoodieLogBlock block, Slice slice, LogDecoder decoder, Job job)
      throws IOException {
    LongIterator stated = positional ? block.getRecordPositions().getLongIterator() : null;
    decoder.decode(
        block,
        slice.partition(),
        (keys, rows) -> {
          job.checkCancelled();
          add(stated == null ? keys : next(stated, rows.size()), rows);
        });
    return true;
  }

  private static Vector next(LongIterator stated, int count) {
    long[] values = new long[count];
    for (int i = 0; i < count; i++) {
      values[i] = stated.next();
    }
    return new LongVector(Type.BIGINT, values, count, null);
  }

  private void add(Vector identities, List<RowVersion> rows) {
    int[] numbers = new int[rows.size()];
    records.add(new Vector[] {identities}, numbers.length, numbers);
    for (int i = 0; i < numbers.length; i++) {
      if (numbers[i] == versions.size()) {
        versions.add(rows.get(i));
      } else {
        versions.set(numbers[i], rules.merge(versions.get(numbers[i]), rows.get(i)));
      }
    }
  }

  /** Whether every key of the base file must go through {@link #locate} before {@link #place}. */
  boolean needsBaseKeys() {
    return !positional;
  }

  /** Of several base rows with one key, Hudi changes the first. Any thread may call this. */
  void locate(Vector baseKeys, long firstRow) {
    int[] rows = new int[baseKeys.size()];
    int[] numbers = new int[requireNonNull(filter).select((BytesVector) baseKeys, rows)];
    records.find(new Vector[] {baseKeys.gather(rows, numbers.length)}, numbers.length, numbers);
    for (int i = 0; i < numbers.length; i++) {
      if (numbers[i] != KeyTable.ABSENT) {
        positions.accumulateAndGet(numbers[i], firstRow + rows[i], Math::min);
      }
    }
  }

  Placed place() {
    long[] sorted = new long[versions.size()];
    long[] numbers = new long[sorted.length];
    for (int i = 0; i < sorted.length; i++) {
      sorted[i] = positions.get(i);
      numbers[i] = i;
    }
    LongArrays.radixSort(sorted, numbers);
    List<RowVersion> ordered = new ArrayList<>(sorted.length);
    for (long number : numbers) {
      ordered.add(versions.get((int) number));
    }
    return new Placed(sorted, ordered);
  }
}
