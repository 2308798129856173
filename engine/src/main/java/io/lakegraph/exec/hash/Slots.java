package io.lakegraph.exec.hash;

/**
 * Open addressing in an array of pairs: a code, then a key's number plus one, which is 0 in a free
 * slot. A slot is named by the index of its code.
 */
final class Slots {
  /** Smaller arrays stay in the processor's caches. */
  private static final int CACHED_LENGTH = 1 << 16;

  private Slots() {}

  /**
   * Writes the slot at which the search for each code starts. In a large table it also reads those
   * slots, in a loop with no branches, so that their cache misses overlap.
   */
  static void locate(long[] slots, int shift, long[] codes, int count, int[] homes) {
    for (int row = 0; row < count; row++) {
      homes[row] = home(codes[row], shift);
    }
    if (slots.length > CACHED_LENGTH) {
      long seen = 0;
      for (int row = 0; row < count; row++) {
        seen |= slots[homes[row] + 1];
      }
      if (seen < 0) {
        // Never so, but the compiler would drop reads that nothing depends on.
        throw new IllegalStateException("a key has a negative number");
      }
    }
  }

  /** The first slot from this one on that is free or has the code. */
  static int seek(long[] slots, int from, long code) {
    int slot = from;
    while (slots[slot] != code && slots[slot + 1] != 0) {
      slot = next(slots, slot);
    }
    return slot;
  }

  static int next(long[] slots, int slot) {
    return (slot + 2) & (slots.length - 1);
  }

  static void put(long[] slots, int shift, long code, long numberPlusOne) {
    int slot = home(code, shift);
    while (slots[slot + 1] != 0) {
      slot = next(slots, slot);
    }
    slots[slot] = code;
    slots[slot + 1] = numberPlusOne;
  }

  /** Slots are in the order of their hashes, so this reads and writes almost in sequence. */
  static long[] grown(long[] slots, int slotCount, int shift) {
    long[] grown = new long[2 * slotCount];
    for (int slot = 0; slot < slots.length; slot += 2) {
      if (slots[slot + 1] != 0) {
        put(grown, shift, slots[slot], slots[slot + 1]);
      }
    }
    return grown;
  }

  private static int home(long code, int shift) {
    return (int) (Hashes.mix(code) >>> shift) << 1;
  }
}
