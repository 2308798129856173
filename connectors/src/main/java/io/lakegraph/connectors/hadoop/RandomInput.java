package io.lakegraph.connectors.hadoop;

import java.io.Closeable;
import java.io.IOException;

/** An open file that any number of threads read at positions of their choice. */
public interface RandomInput extends Closeable {
  /** Fills the start of the array, or throws EOFException if the file ends first. */
  void readFully(long position, byte[] target, int length) throws IOException;

  /** Says that a range is about to be read from start to end, so a remote file can fetch ahead. */
  default void willRead(long start, long end) {}

  default byte[] read(long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    readFully(position, bytes, length);
    return bytes;
  }
}
