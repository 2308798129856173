package io.lakegraph.connectors.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads integers of a fixed number of bits, packed from the lowest bit up. */
final class BitUnpacker {
  /** Spare bytes after a page, so that the last values too can be fetched as whole words. */
  static final int PADDING = 16;

  /** The bits that one word is sure to hold, from any bit of its first byte. */
  private static final int WINDOW_BITS = 57;

  private BitUnpacker() {}

  /** Values of at most 32 bits. */
  static void unpack(byte[] bytes, long firstBit, int width, int[] target, int from, int count) {
    ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int mask = (int) ((1L << width) - 1);
    int end = from + count;
    long bit = firstBit;
    int i = from;
    if (4 * width <= WINDOW_BITS) {
      for (; i < end - 3; i += 4, bit += 4L * width) {
        long window = window(words, bit);
        target[i] = (int) window & mask;
        target[i + 1] = (int) (window >>> width) & mask;
        target[i + 2] = (int) (window >>> (2 * width)) & mask;
        target[i + 3] = (int) (window >>> (3 * width)) & mask;
      }
    } else if (2 * width <= WINDOW_BITS) {
      for (; i < end - 1; i += 2, bit += 2L * width) {
        long window = window(words, bit);
        target[i] = (int) window & mask;
        target[i + 1] = (int) (window >>> width) & mask;
      }
    }
    for (; i < end; i++, bit += width) {
      target[i] = (int) window(words, bit) & mask;
    }
  }

  private static long window(ByteBuffer words, long bit) {
    return words.getLong((int) (bit >>> 3)) >>> (bit & 7);
  }

  /** One value of at most 64 bits. */
  static long unpack(byte[] bytes, long firstBit, int width) {
    int position = (int) (firstBit >>> 3);
    int shift = (int) (firstBit & 7);
    long word = (intAt(bytes, position) & 0xFFFF_FFFFL) | (long) intAt(bytes, position + 4) << 32;
    long value = word >>> shift;
    if (shift + width > Long.SIZE) {
      value |= (bytes[position + Long.BYTES] & 0xFFL) << (Long.SIZE - shift);
    }
    return width == Long.SIZE ? value : value & ((1L << width) - 1);
  }

  /** Not a VarHandle, which is slow to link and slower still until it is compiled. */
  static int intAt(byte[] bytes, int position) {
    return (bytes[position] & 0xFF)
        | (bytes[position + 1] & 0xFF) << 8
        | (bytes[position + 2] & 0xFF) << 16
        | bytes[position + 3] << 24;
  }
}
