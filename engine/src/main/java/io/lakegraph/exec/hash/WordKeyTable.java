package io.lakegraph.exec.hash;

import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import java.util.Arrays;

/** Keys of a fixed number of longs that are never NULL, stored side by side. */
final class WordKeyTable extends KeyTable {
  private final int width;
  private long[] stored = {};
  private int size;
  private long[] slots = new long[2 * slotsFor(0)];
  private int shift = shiftFor(slotsFor(0));

  WordKeyTable(int width) {
    this.width = width;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void add(Vector[] keys, int count, int[] numbers) {
    makeRoom(size + count);
    long[][] words = words(keys);
    long[] codes = codes(words, count);
    Slots.locate(slots, shift, codes, count, numbers);
    for (int row = 0; row < count; row++) {
      int slot = seek(numbers[row], codes[row], words, row);
      if (slots[slot + 1] == 0) {
        for (int word = 0; word < width; word++) {
          stored[size * width + word] = words[word][row];
        }
        slots[slot] = codes[row];
        slots[slot + 1] = ++size;
      }
      numbers[row] = (int) slots[slot + 1] - 1;
    }
  }

  @Override
  public void find(Vector[] keys, int count, int[] numbers) {
    long[][] words = words(keys);
    long[] codes = codes(words, count);
    Slots.locate(slots, shift, codes, count, numbers);
    for (int row = 0; row < count; row++) {
      numbers[row] = (int) slots[seek(numbers[row], codes[row], words, row) + 1] - 1;
    }
  }

  private void makeRoom(int most) {
    if (4L * most > slots.length) {
      shift = shiftFor(slotsFor(most));
      slots = Slots.grown(slots, slotsFor(most), shift);
    }
    int needed = VectorBuilder.arrayLength((long) most * width);
    if (needed > stored.length) {
      stored = Arrays.copyOf(stored, Math.max(needed, stored.length + stored.length / 2));
    }
  }

  private long[][] words(Vector[] keys) {
    long[][] words = new long[width][];
    for (int word = 0; word < width; word++) {
      words[word] = ((LongVector) keys[word]).values();
    }
    return words;
  }

  /** Each step is one-to-one, so keys with the same code and the same later words are equal. */
  private static long[] codes(long[][] words, int count) {
    long[] codes = Arrays.copyOf(words[0], count);
    for (int word = 1; word < words.length; word++) {
      long[] values = words[word];
      for (int row = 0; row < count; row++) {
        codes[row] = Hashes.mix(codes[row]) + values[row];
      }
    }
    return codes;
  }

  private int seek(int home, long code, long[][] words, int row) {
    int slot = Slots.seek(slots, home, code);
    while (slots[slot + 1] != 0 && !holds((int) slots[slot + 1] - 1, words, row)) {
      slot = Slots.seek(slots, Slots.next(slots, slot), code);
    }
    return slot;
  }

  private boolean holds(int number, long[][] words, int row) {
    long difference = 0;
    for (int word = 1; word < width; word++) {
      difference |= stored[number * width + word] ^ words[word][row];
    }
    return difference == 0;
  }

  @Override
  public Vector[] keys(int from, int count) {
    Vector[] keys = new Vector[width];
    for (int word = 0; word < width; word++) {
      long[] values = new long[count];
      for (int i = 0; i < count; i++) {
        values[i] = stored[(from + i) * width + word];
      }
      keys[word] = new LongVector(Type.BIGINT, values, count, null);
    }
    return keys;
  }

  @Override
  public long estimatedBytes() {
    return 8L * stored.length + 8L * slots.length;
  }
}
