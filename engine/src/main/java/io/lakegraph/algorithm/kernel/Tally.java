package io.lakegraph.algorithm.kernel;

import java.util.Arrays;

/** Sums of weights by key, which are cleared in the time it took to add them. For one thread. */
final class Tally {
  private static final double UNUSED = -1;

  private final double[] sums;
  private final int[] keys;
  private int size;

  Tally(int keyCount) {
    sums = new double[keyCount];
    keys = new int[keyCount];
    Arrays.fill(sums, UNUSED);
  }

  /** The weight may not be negative. */
  void add(int key, double weight) {
    if (sums[key] < 0) {
      keys[size++] = key;
      sums[key] = weight;
    } else {
      sums[key] += weight;
    }
  }

  int size() {
    return size;
  }

  /** Keys come in the order they were first added, unless sorted since. */
  int key(int index) {
    return keys[index];
  }

  double sum(int key) {
    return sums[key] < 0 ? 0 : sums[key];
  }

  void sortKeys() {
    Arrays.sort(keys, 0, size);
  }

  void clear() {
    while (size > 0) {
      sums[keys[--size]] = UNUSED;
    }
  }
}
