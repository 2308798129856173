package io.lakegraph.match.operator;

import java.util.Arrays;

/**
 * A hash table from vertices to positive ints, sized for what it holds so that it stays in the
 * cache however large the graph is. It is sparse, and a slot says whether a key was ever pushed
 * past it, so that nearly every access reads one slot and takes no unpredictable branch.
 *
 * <p>A slot's bits are that flag, 31 for the vertex plus one, and 32 for the value.
 */
final class VertexTable {
  private static final long PUSHED_PAST = Long.MIN_VALUE;
  private static final int GOLDEN_RATIO = 0x9E3779B9;
  private static final int SLOTS_PER_KEY = 4;

  /** More keys leave the cache anyway, and then memory matters more than collisions. */
  private static final int MOST_KEYS_CACHED = 1 << 14;

  private long[] slots = {};
  private int shift;
  private int mask;

  /** Empties the table, and makes room for so many keys. */
  void reset(int keys) {
    int wanted = Math.max(1, keys) * (keys > MOST_KEYS_CACHED ? SLOTS_PER_KEY / 2 : SLOTS_PER_KEY);
    shift = Integer.numberOfLeadingZeros(wanted - 1);
    mask = -1 >>> shift;
    if (slots.length <= mask) {
      slots = new long[mask + 1];
    } else {
      Arrays.fill(slots, 0, mask + 1, 0);
    }
  }

  /** The vertex's value, or 0. */
  int get(int vertex) {
    int index = (vertex * GOLDEN_RATIO) >>> shift;
    long slot = slots[index];
    int differs = key(slot) ^ (vertex + 1);
    return slot < 0 ? getAfterCollision(vertex, index) : (int) slot & ((differs - 1) >> 31);
  }

  void increment(int vertex) {
    int index = place(vertex);
    slots[index] = (slots[index] | (long) (vertex + 1) << 32) + 1;
  }

  /** Sets the vertex's value, and gives the one before or 0. */
  int replace(int vertex, int value) {
    int index = place(vertex);
    long slot = slots[index];
    slots[index] = (slot & PUSHED_PAST) | (long) (vertex + 1) << 32 | value;
    return (int) slot;
  }

  private int place(int vertex) {
    int index = (vertex * GOLDEN_RATIO) >>> shift;
    return isTaken(slots[index], vertex) ? placeAfterCollision(vertex, index) : index;
  }

  private int placeAfterCollision(int vertex, int home) {
    int index = home;
    while (isTaken(slots[index], vertex)) {
      slots[index] |= PUSHED_PAST;
      index = (index + 1) & mask;
    }
    return index;
  }

  private int getAfterCollision(int vertex, int home) {
    int index = home;
    while (key(slots[index]) != vertex + 1) {
      if (slots[index] >= 0) {
        return 0;
      }
      index = (index + 1) & mask;
    }
    return (int) slots[index];
  }

  /** Whether the slot holds another vertex. The product makes one test of two. */
  private static boolean isTaken(long slot, int vertex) {
    long key = key(slot);
    return key * (key ^ (vertex + 1)) != 0;
  }

  private static int key(long slot) {
    return (int) (slot >>> 32) & Integer.MAX_VALUE;
  }
}
