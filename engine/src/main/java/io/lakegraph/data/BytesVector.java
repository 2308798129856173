package io.lakegraph.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Text and binary values, each a range of one shared array. Ranges may overlap and come in any
 * order, so filtering, joining and dictionary decoding copy no bytes.
 */
public final class BytesVector extends Vector {
  private final byte[] bytes;
  private final int[] starts;
  private final int[] lengths;

  public BytesVector(
      Type type, byte[] bytes, int[] starts, int[] lengths, int size, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.bytes = bytes;
    this.starts = starts;
    this.lengths = lengths;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int[] starts() {
    return starts;
  }

  public int[] lengths() {
    return lengths;
  }

  public String text(int row) {
    return new String(bytes, starts[row], lengths[row], UTF_8);
  }

  /** Orders by unsigned bytes, which for UTF-8 is by code point. Neither row may be NULL. */
  public int compare(int row, BytesVector other, int otherRow) {
    int start = starts[row];
    int otherStart = other.starts[otherRow];
    return Arrays.compareUnsigned(
        bytes,
        start,
        start + lengths[row],
        other.bytes,
        otherStart,
        otherStart + other.lengths[otherRow]);
  }

  @Override
  Object box(int row) {
    return type().kind() == Kind.VARCHAR
        ? text(row)
        : Arrays.copyOfRange(bytes, starts[row], starts[row] + lengths[row]);
  }

  @Override
  public BytesVector gather(int[] rows, int count) {
    int[] gatheredStarts = new int[count];
    int[] gatheredLengths = new int[count];
    for (int i = 0; i < count; i++) {
      gatheredStarts[i] = starts[rows[i]];
      gatheredLengths[i] = lengths[rows[i]];
    }
    return new BytesVector(
        type(), bytes, gatheredStarts, gatheredLengths, count, gatherNulls(rows, count));
  }

  @Override
  BytesVector copyRange(int from, int count, boolean @Nullable [] rangeNulls) {
    return new BytesVector(
        type(),
        bytes,
        Arrays.copyOfRange(starts, from, from + count),
        Arrays.copyOfRange(lengths, from, from + count),
        count,
        rangeNulls);
  }

  @Override
  public BytesVector with(Type newType, boolean @Nullable [] newNulls) {
    return new BytesVector(newType, bytes, starts, lengths, size(), newNulls);
  }

  /** Counts only these rows' bytes; copy through a {@link VectorBuilder} to let go of the rest. */
  @Override
  public long estimatedBytes() {
    long total = 8L * size();
    for (int i = 0; i < size(); i++) {
      total += lengths[i];
    }
    return total;
  }
}
