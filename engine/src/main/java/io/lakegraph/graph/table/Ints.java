package io.lakegraph.graph.table;

import java.util.Arrays;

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
