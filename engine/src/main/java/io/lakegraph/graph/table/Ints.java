package io.lakegraph.graph.table;

import java.util.Arrays;
import java.util.BitSet;

/** Loops over int arrays that the tables and their writers share. */
public final class Ints {
  private Ints() {}

  /** The numbers from {@code first}, rising by one. */
  public static int[] range(int first, int count) {
    int[] numbers = new int[count];
    for (int i = 0; i < count; i++) {
      numbers[i] = first + i;
    }
    return numbers;
  }

  public static int[] filled(int count, int value) {
    int[] values = new int[count];
    Arrays.fill(values, value);
    return values;
  }

  public static int[] gather(int[] values, int[] positions) {
    int[] gathered = new int[positions.length];
    for (int i = 0; i < positions.length; i++) {
      gathered[i] = values[positions[i]];
    }
    return gathered;
  }

  /** Puts each value at its position in the target. */
  public static void scatter(int[] values, int[] positions, int[] target) {
    for (int i = 0; i < positions.length; i++) {
      target[positions[i]] = values[i];
    }
  }

  /** The members of a set, rising. */
  public static int[] of(BitSet set) {
    int[] members = new int[set.cardinality()];
    int count = 0;
    long[] words = set.toLongArray();
    for (int i = 0; i < words.length; i++) {
      for (long word = words[i]; word != 0; word &= word - 1) {
        members[count++] = i * Long.SIZE + Long.numberOfTrailingZeros(word);
      }
    }
    return members;
  }

  public static void mark(int[] values, BitSet set) {
    for (int value : values) {
      set.set(value);
    }
  }

  /** The positions of the values, ordered by value and then by position. */
  public static int[] orderByGroup(int[] groups, int limit) {
    int[] cursors = new int[limit + 1];
    for (int group : groups) {
      cursors[group + 1]++;
    }
    for (int group = 0; group < limit; group++) {
      cursors[group + 1] += cursors[group];
    }
    int[] order = new int[groups.length];
    for (int i = 0; i < groups.length; i++) {
      order[cursors[groups[i]]++] = i;
    }
    return order;
  }

  /** The positions of the negative values. */
  public static int[] negatives(int[] values) {
    int count = 0;
    for (int value : values) {
      count += value >>> 31;
    }
    int[] positions = new int[count];
    for (int i = 0, found = 0; found < count; i++) {
      if (values[i] < 0) {
        positions[found++] = i;
      }
    }
    return positions;
  }

  /** The array itself if it has this length already. */
  public static int[] trim(int[] values, int count) {
    return values.length == count ? values : Arrays.copyOf(values, count);
  }
}
