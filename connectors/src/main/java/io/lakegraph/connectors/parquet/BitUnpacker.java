package io.lakegraph.connectors.parquet;

/** Reads integers of a fixed number of bits, packed from the lowest bit up. */
final class BitUnpacker {
  /** Spare bytes after a page, so that the last values too can be fetched as whole words. */
  static final int PADDING = 16;

  private BitUnpacker() {}

  /** Values of at most 32 bits. */
  static void unpack(byte[] bytes, long firstBit, int width, int[] target, int from, int count) {
    long mask = (1L << width) - 1;
    int position = (int) (firstBit >>> 3);
    int skipped = (int) (firstBit & 7);
    long window = (bytes[position++] & 0xFFL) >>> skipped;
    int bits = Byte.SIZE - skipped;
    for (int i = from; i < from + count; i++) {
      if (bits < width) {
        window |= (intAt(bytes, position) & 0xFFFF_FFFFL) << bits;
        position += Integer.BYTES;
        bits += Integer.SIZE;
      }
      target[i] = (int) (window & mask);
      window >>>= width;
      bits -= width;
    }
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
