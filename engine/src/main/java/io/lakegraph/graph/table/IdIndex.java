package io.lakegraph.graph.table;

import io.lakegraph.data.BytesVector;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Vector;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Finds the row of a vector that holds an id. Integers that lie close together index an array.
 * Other ids go in an open-addressing table of (key, row + 1) pairs, where the key of a byte string
 * is its checksum. Once built, an index may be read from any thread.
 */
public final class IdIndex {
  private static final long MULTIPLIER = 0xD6E8FEB86659FD93L;
  private static final int MOST_SLOTS_AT_FIRST = 1 << 21;
  private static final int MOST_SLOTS = 1 << 29;
  private static final int MOST_ARRAY_CELLS_PER_ID = 8;
  private static final int PROBED_TOGETHER = 256;

  private Vector keys;
  private int @Nullable [] rowsByOffset;
  private long least;
  private long[] pairs = {};
  private int shift;
  private int size;

  private IdIndex(Vector ids) {
    keys = IdKeys.of(ids);
  }

  /** Indexes ids, none of them NULL. */
  public static IdIndex of(Vector ids) {
    return of(ids, new int[ids.size()]);
  }

  /** As above, and tells for each row which is the first with the same id. */
  public static IdIndex of(Vector ids, int[] firstRows) {
    IdIndex index = new IdIndex(ids);
    if (!(index.keys instanceof LongVector longs && index.fillArray(longs, firstRows))) {
      index.fillTable(firstRows);
    }
    return index;
  }

  /** How many different ids there are. */
  public int size() {
    return size;
  }

  /** Makes this the index of another vector, in which each first row has moved as given. */
  public void move(Vector ids, int[] newRows) {
    keys = IdKeys.of(ids);
    int[] array = rowsByOffset;
    for (int i = 0; array != null && i < array.length; i++) {
      if (array[i] != 0) {
        array[i] = newRows[array[i] - 1] + 1;
      }
    }
    for (int i = 1; i < pairs.length; i += 2) {
      if (pairs[i] != 0) {
        pairs[i] = newRows[(int) pairs[i] - 1] + 1L;
      }
    }
  }

  /** The row of each id, or -1. The answer for a NULL is arbitrary. */
  public int[] find(Vector ids) {
    Vector wanted = IdKeys.of(ids);
    int[] rows = new int[ids.size()];
    int[] array = rowsByOffset;
    if (array != null) {
      long[] values = ((LongVector) wanted).values();
      for (int i = 0; i < rows.length; i++) {
        long offset = values[i] - least;
        rows[i] = offset >= 0 && offset < array.length ? array[(int) offset] - 1 : -1;
      }
      return rows;
    }
    long[] hashed = hashed(wanted);
    for (int from = 0; from < rows.length; from += PROBED_TOGETHER) {
      probe(wanted, hashed, from, Math.min(rows.length, from + PROBED_TOGETHER), rows);
    }
    return rows;
  }

  private void probe(Vector wanted, long[] hashed, int from, int to, int[] rows) {
    touch(hashed, from, to, rows);
    for (int i = from; i < to; i++) {
      rows[i] = firstRowWith(hashed[i]);
    }
    if (wanted instanceof BytesVector text && size > 0) {
      confirm(text, hashed, from, to, rows);
    }
  }

  private int firstRowWith(long key) {
    long[] table = pairs;
    int slot = home(key);
    while (table[slot] != key && table[slot + 1] != 0) {
      slot = (slot + 2) & (table.length - 1);
    }
    return (int) table[slot + 1] - 1;
  }

  /** Checks rows that were found by checksum, again fetching all before comparing any. */
  private void confirm(BytesVector wanted, long[] hashed, int from, int to, int[] rows) {
    BytesVector stored = (BytesVector) keys;
    byte[] bytes = stored.bytes();
    int[] starts = new int[to - from];
    int[] ends = new int[to - from];
    for (int i = 0; i < starts.length; i++) {
      int row = Math.max(rows[from + i], 0);
      starts[i] = stored.starts()[row];
      ends[i] = starts[i] + stored.lengths()[row];
    }
    // Nothing reads these sums: making them is what brings the bytes into the cache.
    int[] fetched = new int[starts.length];
    for (int i = 0; i < starts.length && bytes.length > 0; i++) {
      fetched[i] = bytes[Math.min(starts[i], bytes.length - 1)] + bytes[Math.max(ends[i] - 1, 0)];
    }
    for (int i = from; i < to; i++) {
      int start = wanted.starts()[i];
      int end = start + wanted.lengths()[i];
      if (rows[i] >= 0
          && !Arrays.equals(bytes, starts[i - from], ends[i - from], wanted.bytes(), start, end)) {
        rows[i] = (int) pairs[slotOf(hashed[i], wanted, i) + 1] - 1;
      }
    }
  }

  /** A loop without branches lets the processor wait for many cache misses at once. */
  private void touch(long[] hashed, int from, int to, int[] rows) {
    long[] table = pairs;
    for (int i = from; i < to; i++) {
      rows[i] = (int) table[home(hashed[i]) + 1];
    }
  }

  private boolean fillArray(LongVector ids, int[] firstRows) {
    long[] values = ids.values();
    long greatest = Long.MIN_VALUE;
    least = Long.MAX_VALUE;
    for (int row = 0; row < ids.size(); row++) {
      least = Math.min(least, values[row]);
      greatest = Math.max(greatest, values[row]);
    }
    long span = greatest - least;
    if (span < 0 || span >= Math.min(MOST_SLOTS, (long) MOST_ARRAY_CELLS_PER_ID * ids.size())) {
      return false;
    }
    int[] array = new int[(int) span + 1];
    for (int row = 0; row < ids.size(); row++) {
      int offset = (int) (values[row] - least);
      if (array[offset] == 0) {
        array[offset] = row + 1;
        size++;
      }
      firstRows[row] = array[offset] - 1;
    }
    rowsByOffset = array;
    return true;
  }

  private void fillTable(int[] firstRows) {
    int count = keys.size();
    resize((int) Math.min(MOST_SLOTS_AT_FIRST, Long.highestOneBit(2L * count + 1) * 2));
    long[] hashed = hashed(keys);
    for (int from = 0; from < count; from += PROBED_TOGETHER) {
      insert(hashed, from, Math.min(count, from + PROBED_TOGETHER), firstRows);
    }
  }

  private void insert(long[] hashed, int from, int to, int[] firstRows) {
    touch(hashed, from, to, firstRows);
    for (int row = from; row < to; row++) {
      int slot = slotOf(hashed[row], keys, row);
      if (pairs[slot + 1] == 0) {
        pairs[slot] = hashed[row];
        pairs[slot + 1] = row + 1L;
        size++;
      }
      firstRows[row] = (int) pairs[slot + 1] - 1;
      if (size > pairs.length / 4) {
        resize(pairs.length);
      }
    }
  }

  private void resize(int slots) {
    if (slots > MOST_SLOTS) {
      throw new LakegraphException(
          ErrorCode.LIMIT_EXCEEDED, "a label holds at most 2^28 different ids");
    }
    long[] old = pairs;
    pairs = new long[2 * slots];
    shift = Long.numberOfLeadingZeros(slots - 1L);
    for (int i = 0; i < old.length; i += 2) {
      if (old[i + 1] != 0) {
        int slot = home(old[i]);
        while (pairs[slot + 1] != 0) {
          slot = (slot + 2) & (pairs.length - 1);
        }
        pairs[slot] = old[i];
        pairs[slot + 1] = old[i + 1];
      }
    }
  }

  private int home(long key) {
    long mixed = key * MULTIPLIER;
    return (int) (((mixed ^ (mixed >>> 32)) * MULTIPLIER) >>> shift) << 1;
  }

  /** The slot that holds the id, or else the empty one where it belongs. */
  private int slotOf(long key, Vector ids, int row) {
    long[] table = pairs;
    int slot = home(key);
    while (table[slot + 1] != 0
        && (table[slot] != key
            || (ids instanceof BytesVector text
                && text.compare(row, (BytesVector) keys, (int) table[slot + 1] - 1) != 0))) {
      slot = (slot + 2) & (table.length - 1);
    }
    return slot;
  }

  private static long[] hashed(Vector ids) {
    if (ids instanceof LongVector longs) {
      return longs.values();
    }
    long[] checksums = new long[ids.size()];
    CRC32C checksum = new CRC32C();
    for (int row = 0; row < checksums.length; row++) {
      checksums[row] = ids.isNull(row) ? 0 : IdKeys.fingerprint((BytesVector) ids, row, checksum);
    }
    return checksums;
  }
}
