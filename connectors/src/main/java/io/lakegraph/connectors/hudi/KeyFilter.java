package io.lakegraph.connectors.hudi;

import io.lakegraph.data.BytesVector;
import java.nio.ByteBuffer;

/**
 * Rules out most keys that are not in a set, by one bit that a quick hash picks. The bits stay in
 * the cache, where a table of the keys does not.
 */
final class KeyFilter {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final long BITS_PER_KEY = 32;

  private final long[] words;
  private final int shift;

  KeyFilter(BytesVector keys) {
    shift = Long.numberOfLeadingZeros(keys.size() * BITS_PER_KEY + Long.SIZE);
    words = new long[1 << (Long.SIZE - shift - 6)];
    ByteBuffer bytes = ByteBuffer.wrap(keys.bytes());
    for (int row = 0; row < keys.size(); row++) {
      long bit = bit(bytes, keys, row);
      words[(int) (bit >>> 6)] |= 1L << bit;
    }
  }

  /** Writes the rows whose keys may be in the set, and counts them. */
  int select(BytesVector keys, int[] rows) {
    ByteBuffer bytes = ByteBuffer.wrap(keys.bytes());
    int count = 0;
    for (int row = 0; row < keys.size(); row++) {
      long bit = bit(bytes, keys, row);
      rows[count] = row;
      count += (int) (words[(int) (bit >>> 6)] >>> bit) & 1;
    }
    return count;
  }

  private long bit(ByteBuffer bytes, BytesVector keys, int row) {
    int start = keys.starts()[row];
    int length = keys.isNull(row) ? 0 : keys.lengths()[row];
    long hash = 0;
    if (length >= Long.BYTES) {
      int last = start + length - Long.BYTES;
      for (int i = start; i < last; i += Long.BYTES) {
        hash = Long.rotateLeft((hash + bytes.getLong(i)) * MULTIPLIER, 29);
      }
      hash += bytes.getLong(last);
    } else {
      for (int i = start; i < start + length; i++) {
        hash = hash * 257 + bytes.get(i);
      }
    }
    return ((hash ^ (hash >>> 32)) * MULTIPLIER) >>> shift;
  }
}
