package io.lakegraph.exec.hash;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.BytesVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.ValueOrder;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;

/** Keys of one column of text, binary or boxed values. Short text is compared as one long. */
final class ValueKeyTable extends KeyTable {
  private final VectorBuilder values;
  private Vector stored;
  private long valueBytes;
  private int nullNumber = ABSENT;
  private long[] slots = new long[2 * slotsFor(0)];
  private int shift = shiftFor(slotsFor(0));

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
    if (4L * (size() + count) > slots.length) {
      int slotCount = slotsFor(size() + count);
      shift = shiftFor(slotCount);
      slots = Slots.grown(slots, slotCount, shift);
    }
    Vector column = columns[0];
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
      return text.compare(row, (BytesVector) stored, number) == 0;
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
