package io.lakegraph.connectors.text;

/** Whole records of a file, in a range of an array that nothing else will write to. */
public final class TextChunk {
  private final byte[] bytes;
  private final int end;
  private final long offset;
  private int start;

  TextChunk(byte[] bytes, int start, int end, long offset) {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
    this.offset = offset;
  }

  byte[] bytes() {
    return bytes;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  /** Leaves out what is before this index, such as a header. */
  void skipTo(int index) {
    start = index;
  }

  /** Where an index of the array is in the file's decoded text. */
  long offsetOf(int index) {
    return offset + index;
  }
}
