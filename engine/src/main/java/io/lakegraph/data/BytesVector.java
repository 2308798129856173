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
  private final @Nullable Coding coding;

  /**
   * Says that each row's value is the dictionary's entry at the row's code, so that work can be
   * done once for each entry. The dictionary has no NULL, but may have repeats and unused entries.
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed once made.
  public record Coding(BytesVector dictionary, int[] codes) {}

  public BytesVector(
      Type type, byte[] bytes, int[] starts, int[] lengths, int size, boolean @Nullable [] nulls) {
    this(type, bytes, starts, lengths, size, nulls, null);
  }

  private BytesVector(
      Type type,
      byte[] bytes,
      int[] starts,
      int[] lengths,
      int size,
      boolean @Nullable [] nulls,
      @Nullable Coding coding) {
    super(type, size, nulls);
    this.coding = coding;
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

  public @Nullable Coding coding() {
    return coding;
  }

  /** The entries of this dictionary at the codes, as a vector that has a {@link #coding()}. */
  public BytesVector lookUp(int[] codes, boolean @Nullable [] codeNulls) {
    return pick(codes, codes.length, codeNulls, new Coding(this, codes));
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
    if (coding == null) {
      return pick(rows, count, gatherNulls(rows, count), null);
    }
    int[] codes = new int[count];
    for (int i = 0; i < count; i++) {
      codes[i] = coding.codes[rows[i]];
    }
    return coding.dictionary.lookUp(codes, gatherNulls(rows, count));
  }

  private BytesVector pick(
      int[] rows, int count, boolean @Nullable [] pickedNulls, @Nullable Coding pickedCoding) {
    int[] pickedStarts = new int[count];
    int[] pickedLengths = new int[count];
    for (int i = 0; i < count; i++) {
      pickedStarts[i] = starts[rows[i]];
      pickedLengths[i] = lengths[rows[i]];
    }
    return new BytesVector(
        type(), bytes, pickedStarts, pickedLengths, count, pickedNulls, pickedCoding);
  }

  @Override
  BytesVector copyRange(int from, int count, boolean @Nullable [] rangeNulls) {
    return new BytesVector(
        type(),
        bytes,
        Arrays.copyOfRange(starts, from, from + count),
        Arrays.copyOfRange(lengths, from, from + count),
        count,
        rangeNulls,
        coding == null
            ? null
            : new Coding(coding.dictionary, Arrays.copyOfRange(coding.codes, from, from + count)));
  }

  @Override
  public BytesVector with(Type newType, boolean @Nullable [] newNulls) {
    return new BytesVector(
        newType, bytes, starts, lengths, size(), newNulls, newType.equals(type()) ? coding : null);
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
