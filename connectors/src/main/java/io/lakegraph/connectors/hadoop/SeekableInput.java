package io.lakegraph.connectors.hadoop;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** A range of an open file as a buffered stream for one thread. Closing it closes the file. */
public final class SeekableInput extends InputStream {
  private final RandomInput input;
  private final long end;
  private final int readAheadBytes;
  private byte[] buffer = {};
  private long bufferStart;
  private int buffered;
  private long position;

  public SeekableInput(RandomInput input, long start, long end, int readAheadBytes) {
    this.input = input;
    this.position = start;
    this.end = end;
    this.readAheadBytes = readAheadBytes;
  }

  public long position() {
    return position;
  }

  public void seek(long newPosition) {
    position = newPosition;
  }

  public boolean hasMore() {
    return position >= 0 && position < end;
  }

  /** Valid until the next read. */
  public byte[] buffer() {
    return buffer;
  }

  /** Moves past so many bytes and returns where they are in {@link #buffer()}. */
  public int take(int length) throws IOException {
    if (length < 0 || length > end - position) {
      throw new EOFException("the data at byte " + position + " is cut short");
    }
    if (position < bufferStart || position + length > bufferStart + buffered) {
      buffered = (int) Math.min(end - position, Math.max(length, readAheadBytes));
      if (buffer.length < buffered) {
        buffer = new byte[buffered];
      }
      bufferStart = position;
      input.readFully(position, buffer, buffered);
    }
    position += length;
    return (int) (position - length - bufferStart);
  }

  @Override
  public int read() throws IOException {
    if (!hasMore()) {
      return -1;
    }
    int offset = take(1);
    return buffer[offset] & 0xFF;
  }

  @Override
  public int read(byte[] target, int targetOffset, int length) throws IOException {
    if (!hasMore()) {
      return length == 0 ? 0 : -1;
    }
    int count = (int) Math.min(Math.min(length, readAheadBytes), end - position);
    int offset = take(count);
    System.arraycopy(buffer, offset, target, targetOffset, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
