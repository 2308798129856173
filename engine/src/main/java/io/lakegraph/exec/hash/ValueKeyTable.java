package io.lakegraph.exec.hash;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.BytesVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.ValueOrder;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** Keys of one column of text, binary or boxed values. Short text is compared as one long. */
final class ValueKeyTable extends KeyTable {
  private static final int MOST_ENTRIES_PER_ROW = 64;

  private final VectorBuilder values;
  private Vector stored;
  private long valueBytes;
  private int nullNumber = ABSENT;
  private long[] slots = new long[2 * slotsFor(0)];
  private int shift = shiftFor(slotsFor(0));

  /** The dictionary of the latest coded batch, and the numbers plus one of the entries seen. */
  private @Nullable BytesVector dictionary;

  private int[] entryNumbers = {};

  ValueKeyTable(Type type) {
    values = new VectorBuilder(type, 0);
    stored = values.build();
  }

  @Override
  public int size() {
    return values.size();
  }

  @Override
  public void add(Vector[] columns, int count, int[] numbers) {
    BytesVector.Coding coding = columns[0] instanceof BytesVector text ? text.coding() : null;
    if (coding != null && coding.dictionary().size() <= MOST_ENTRIES_PER_ROW * (long) count) {
      addCoded(columns[0], coding, count, numbers);
    } else {
      addHashed(columns[0], count, numbers);
    }
  }

  /** Hashes only the rows whose dictionary entries have not come before. */
  private void addCoded(Vector column, BytesVector.Coding coding, int count, int[] numbers) {
    if (!coding.dictionary().equals(dictionary)) {
      dictionary = coding.dictionary();
      entryNumbers = new int[dictionary.size()];
    }
    int[] codes = coding.codes();
    int signs = 0;
    for (int row = 0; row < count; row++) {
      numbers[row] = column.isNull(row) ? nullNumber : entryNumbers[codes[row]] - 1;
      signs |= numbers[row];
    }
    if (signs >= 0) {
      return;
    }
    int[] rows = new int[count];
    int unknown = 0;
    for (int row = 0; row < count; row++) {
      rows[unknown] = row;
      unknown += numbers[row] >>> 31;
    }
    int[] found = new int[unknown];
    addHashed(column.gather(rows, unknown), unknown, found);
    for (int i = 0; i < unknown; i++) {
      numbers[rows[i]] = found[i];
      if (!column.isNull(rows[i])) {
        entryNumbers[codes[rows[i]]] = found[i] + 1;
      }
    }
  }

  private void addHashed(Vector column, int count, int[] numbers) {
    if (4L * (size() + count) > slots.length) {
      int slotCount = slotsFor(size() + count);
      shift = shiftFor(slotCount);
      slots = Slots.grown(slots, slotCount, shift);
    }
    long[] codes = Hashes.codes(column);
    Slots.locate(slots, shift, codes, count, numbers);
    for (int row = 0; row < count; row++) {
      if (column.isNull(row)) {
        nullNumber = nullNumber == ABSENT ? store(column, row) : nullNumber;
        numbers[row] = nullNumber;
        continue;
      }
      int slot = seek(numbers[row], codes[row], column, row);
      if (slots[slot + 1] == 0) {
        slots[slot] = codes[row];
        slots[slot + 1] = store(column, row) + 1L;
      }
      numbers[row] = (int) slots[slot + 1] - 1;
    }
    stored = values.build();
  }

  private int store(Vector column, int row) {
    values.addFrom(column, row);
    valueBytes +=
        column instanceof BytesVector text
            ? text.lengths()[row]
            : column.slice(row, 1).estimatedBytes();
    return values.size() - 1;
  }

  @Override
  public void find(Vector[] columns, int count, int[] numbers) {
    Vector column = columns[0];
    long[] codes = Hashes.codes(column);
    Slots.locate(slots, shift, codes, count, numbers);
    for (int row = 0; row < count; row++) {
      numbers[row] =
          column.isNull(row)
              ? nullNumber
              : (int) slots[seek(numbers[row], codes[row], column, row) + 1] - 1;
    }
  }

  private int seek(int home, long code, Vector column, int row) {
    int slot = Slots.seek(slots, home, code);
    if (code >= 0 && column instanceof BytesVector) {
      return slot;
    }
    while (slots[slot + 1] != 0 && !holds((int) slots[slot + 1] - 1, column, row)) {
      slot = Slots.seek(slots, Slots.next(slots, slot), code);
    }
    return slot;
  }

  private boolean holds(int number, Vector column, int row) {
    if (number >= stored.size()) {
      stored = values.build();
    }
    if (column instanceof BytesVector text) {
      return Hashes.areEqual(text, row, (BytesVector) stored, number);
    }
    return ValueOrder.compare(requireNonNull(column.get(row)), requireNonNull(stored.get(number)))
        == 0;
  }

  @Override
  public Vector[] keys(int from, int count) {
    return new Vector[] {stored.slice(from, count)};
  }

  Vector keys(int[] numbers) {
    return stored.gather(numbers, numbers.length);
  }

  @Override
  long variableLength() {
    return valueBytes;
  }

  @Override
  public long estimatedBytes() {
    return 8L * slots.length + 12L * size() + valueBytes * 3 / 2;
  }
}
