package io.lakegraph.exec.hash;

import io.lakegraph.data.DoubleOrder;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Keys of one column of longs or doubles. While they fill enough of their range, as vertex numbers
 * and most ids do, a key indexes an array; otherwise it is hashed. The table changes between the
 * two as keys come.
 */
final class LongKeyTable extends KeyTable {
  /** At this many cells for each key, the array takes as much room as the hash table. */
  private static final int MOST_CELLS_PER_KEY = 16;

  private static final int MOST_CELLS = 1 << 29;

  private final Type type;
  private long[] keys = {};
  private int size;
  private int nullNumber = ABSENT;
  private long least = Long.MAX_VALUE;
  private long greatest = Long.MIN_VALUE;

  /** The number of the key {@code base + i}, plus one; 0 if there is none. */
  private int[] cells = {};

  private long base;

  /** Pairs of a key and its number plus one; empty while the cells are in use. */
  private long[] slots = {};

  private int shift;

  /** How many of the first keys count up by one. If all do, subtraction finds a key's number. */
  private int consecutive;

  LongKeyTable(Type type) {
    this.type = type;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public boolean isDirect() {
    return slots.length == 0;
  }

  @Override
  public void add(Vector[] columns, int count, int[] numbers) {
    long[] values = DoubleOrder.codes(columns[0]);
    boolean[] nulls = columns[0].nulls();
    makeRoom(values, nulls, count);
    if (isDirect()) {
      addDirect(values, nulls, count, numbers);
    } else {
      addHashed(values, nulls, count, numbers);
    }
    while (consecutive < size
        && consecutive != nullNumber
        && keys[consecutive] == keys[0] + consecutive) {
      consecutive++;
    }
  }

  private void addDirect(long[] values, boolean @Nullable [] nulls, int count, int[] numbers) {
    for (int row = 0; row < count; row++) {
      if (nulls != null && nulls[row]) {
        numbers[row] = addNull();
        continue;
      }
      int cell = (int) (values[row] - base);
      if (cells[cell] == 0) {
        keys[size++] = values[row];
        cells[cell] = size;
      }
      numbers[row] = cells[cell] - 1;
    }
  }

  private void addHashed(long[] values, boolean @Nullable [] nulls, int count, int[] numbers) {
    Slots.locate(slots, shift, values, count, numbers);
    for (int row = 0; row < count; row++) {
      if (nulls != null && nulls[row]) {
        numbers[row] = addNull();
        continue;
      }
      int slot = Slots.seek(slots, numbers[row], values[row]);
      if (slots[slot + 1] == 0) {
        keys[size++] = values[row];
        slots[slot] = values[row];
        slots[slot + 1] = size;
      }
      numbers[row] = (int) slots[slot + 1] - 1;
    }
  }

  private int addNull() {
    if (nullNumber == ABSENT) {
      nullNumber = size++;
    }
    return nullNumber;
  }

  @Override
  public void find(Vector[] columns, int count, int[] numbers) {
    long[] values = DoubleOrder.codes(columns[0]);
    if (size > 0 && consecutive == size) {
      for (int row = 0; row < count; row++) {
        long number = values[row] - keys[0];
        numbers[row] = number >= 0 && number < size ? (int) number : ABSENT;
      }
    } else if (isDirect()) {
      for (int row = 0; row < count; row++) {
        long cell = values[row] - base;
        numbers[row] = cell >= 0 && cell < cells.length ? cells[(int) cell] - 1 : ABSENT;
      }
    } else {
      Slots.locate(slots, shift, values, count, numbers);
      for (int row = 0; row < count; row++) {
        numbers[row] = (int) slots[Slots.seek(slots, numbers[row], values[row]) + 1] - 1;
      }
    }
    boolean[] nulls = columns[0].nulls();
    for (int row = 0; nulls != null && row < count; row++) {
      numbers[row] = nulls[row] ? nullNumber : numbers[row];
    }
  }

  /** Makes sure that all the values can be added with no further check. */
  private void makeRoom(long[] values, boolean @Nullable [] nulls, int count) {
    int most = size + count;
    if (most > keys.length) {
      keys = Arrays.copyOf(keys, Math.max(most, 2 * keys.length));
    }
    widenRange(values, nulls, count);
    boolean fits = isDirect() ? least > greatest || cellsCoverRange() : 4L * most <= slots.length;
    if (fits) {
      return;
    }
    long span = greatest - least;
    if (span >= 0 && span < Math.min(MOST_CELLS, (long) MOST_CELLS_PER_KEY * most)) {
      rebuildDirect((int) span + 1);
    } else {
      rebuildHashed(slotsFor(most));
    }
  }

  private void widenRange(long[] values, boolean @Nullable [] nulls, int count) {
    long low = least;
    long high = greatest;
    for (int row = 0; row < count; row++) {
      long value = values[row];
      if ((value < low || value > high) && (nulls == null || !nulls[row])) {
        low = Math.min(low, value);
        high = Math.max(high, value);
      }
    }
    least = low;
    greatest = high;
  }

  /** Cells may run on from the greatest long to the least, so having both ends is not enough. */
  private boolean cellsCoverRange() {
    return hasCell(least) && hasCell(greatest) && least - base <= greatest - base;
  }

  private boolean hasCell(long key) {
    return key - base >= 0 && key - base < cells.length;
  }

  /** Leaves room on the side that overflowed, so that rising keys cause few rebuilds. */
  private void rebuildDirect(int span) {
    int below = size == 0 ? 0 : hasCell(least) || !isDirect() ? span / 16 : span / 2;
    int above = size == 0 ? 0 : hasCell(greatest) || !isDirect() ? span / 16 : span;
    slots = new long[0];
    cells = new int[below + span + above];
    base = least - below;
    for (int number = 0; number < size; number++) {
      if (number != nullNumber) {
        cells[(int) (keys[number] - base)] = number + 1;
      }
    }
  }

  private void rebuildHashed(int slotCount) {
    shift = shiftFor(slotCount);
    slots = Slots.grown(slots, slotCount, shift);
    for (int cell = 0; cell < cells.length; cell++) {
      if (cells[cell] != 0) {
        Slots.put(slots, shift, base + cell, cells[cell]);
      }
    }
    cells = new int[0];
  }

  @Override
  public Vector[] keys(int from, int count) {
    boolean[] nulls = null;
    if (nullNumber >= from && nullNumber < from + count) {
      nulls = new boolean[count];
      nulls[nullNumber - from] = true;
    }
    return new Vector[] {
      DoubleOrder.vector(type, Arrays.copyOfRange(keys, from, from + count), nulls)
    };
  }

  @Override
  public long estimatedBytes() {
    return 8L * keys.length + 8L * slots.length + 4L * cells.length;
  }
}
