package io.lakegraph.connectors.parquet;

import io.lakegraph.connectors.hadoop.RandomInput;
import java.io.IOException;
import java.io.InputStream;

/** A range of a file, read forward through one buffer. */
final class ChunkInput extends InputStream {
  private static final int READ_AHEAD_BYTES = 1 << 19;

  private final RandomInput input;
  private final long end;
  private byte[] buffer = {};
  private long bufferStart;
  private int buffered;
  private long position;

  ChunkInput(RandomInput input, long start, long end) {
    this.input = input;
    this.position = start;
    this.bufferStart = start;
    this.end = end;
  }

  boolean hasMore() {
    return position < end;
  }

  /** Valid until the next read. */
  byte[] buffer() {
    return buffer;
  }

  /** Moves past so many bytes and returns where they are in {@link #buffer()}. */
  int take(int length) throws IOException {
    if (length < 0 || length > end - position) {
      throw ParquetFile.damaged("a page runs past the end of its column");
    }
    if (position + length > bufferStart + buffered) {
      buffered = (int) Math.min(end - position, Math.max(length, READ_AHEAD_BYTES));
      if (buffer.length < buffered) {
        buffer = new byte[buffered];
      }
      bufferStart = position;
      input.readFully(position, buffer, buffered);
    }
    position += length;
    return (int) (position - length - bufferStart);
  }

  void pass(int length) {
    position += Math.max(0, length);
  }

  @Override
  public int read() throws IOException {
    int offset = take(1);
    return buffer[offset] & 0xFF;
  }

  @Override
  public int read(byte[] target, int targetOffset, int length) throws IOException {
    int offset = take(length);
    System.arraycopy(buffer, offset, target, targetOffset, length);
    return length;
  }
}
