package io.lakegraph.function;

import io.lakegraph.data.BytesVector;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Vector;
import io.lakegraph.expr.Rows;
import io.lakegraph.expr.ScalarFunction;
import java.util.Arrays;

/** Functions whose result is a range of their argument's bytes, which they do not copy. */
enum Slice implements ScalarFunction.Kernel {
  /** The standard's: positions before the first count towards the length. */
  SUBSTRING,
  /** GeaFlow's: a negative position counts from the end, and one out of range gives NULL. */
  SUBSTR,
  LEFT,
  RIGHT;

  @Override
  public Vector apply(Vector[] arguments, int rows) {
    BytesVector text = (BytesVector) arguments[0];
    long[] positions = ((LongVector) arguments[1]).values();
    long[] counts = arguments.length > 2 ? ((LongVector) arguments[2]).values() : null;
    boolean[] given = Rows.anyNull(arguments, rows);
    boolean[] nulls = given == null ? new boolean[rows] : Arrays.copyOf(given, rows);
    boolean anyNull = false;
    int[] starts = new int[rows];
    int[] lengths = new int[rows];
    for (int row = 0; row < rows; row++) {
      long position = clamp(positions[row]);
      int length = nulls[row] ? 0 : Utf8.length(text, row);
      nulls[row] |= this == SUBSTR && Math.abs(position) > length;
      anyNull |= nulls[row];
      if (!nulls[row]) {
        long from = from(position, length);
        long to = counts == null ? to(position, length) : from + count(clamp(counts[row]), length);
        starts[row] = offset(text, row, length, from);
        lengths[row] = Math.max(0, offset(text, row, length, to) - starts[row]);
      }
    }
    return new BytesVector(
        text.type(), text.bytes(), starts, lengths, rows, anyNull ? nulls : null);
  }

  /** Keeps sums of positions from wrapping round. */
  private static long clamp(long value) {
    return Math.max(Long.MIN_VALUE / 4, Math.min(Long.MAX_VALUE / 4, value));
  }

  private long from(long position, int length) {
    return switch (this) {
      case SUBSTRING -> position - 1;
      case SUBSTR -> position < 0 ? length + position : Math.max(0, position - 1);
      case LEFT -> 0;
      case RIGHT -> position < 0 ? -position : length - position;
    };
  }

  private long to(long position, int length) {
    if (this != LEFT) {
      return length;
    }
    return position < 0 ? length + position : position;
  }

  private long count(long written, int length) {
    if (this == SUBSTR && written == -1) {
      return length;
    }
    if (written < 0) {
      throw Failures.invalid("the length " + written + " is negative", null);
    }
    return written;
  }

  private static int offset(BytesVector text, int row, int length, long position) {
    int start = text.starts()[row];
    int within = (int) Math.max(0, Math.min(length, position));
    return length == text.lengths()[row]
        ? start + within
        : Utf8.skip(text.bytes(), start, start + text.lengths()[row], within);
  }
}
