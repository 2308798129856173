package io.lakegraph.connectors.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegraph.data.Boxing;
import io.lakegraph.data.BytesVector;
import io.lakegraph.data.DoubleVector;
import io.lakegraph.data.Kind;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.ObjectVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.ValueText;
import io.lakegraph.data.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One column of one batch, filled from cells. Text stays where it is in the chunk's array. */
final class CsvColumn {
  private static final int SAFE_LONG_DIGITS = 18;

  /** Up to here the digits and the power of ten are exact doubles, so one division rounds right. */
  private static final int SAFE_DOUBLE_DIGITS = 15;

  private static final double[] POWERS_OF_TEN = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
  };

  private final Type type;
  private final byte[] bytes;
  private final boolean required;
  private final long[] longs;
  private final double[] doubles;
  private final int[] starts;
  private final int[] lengths;
  private final @Nullable Object[] objects;
  private final boolean[] nulls;
  private boolean anyNull;

  CsvColumn(Type type, boolean required, byte[] bytes, int rows) {
    this.type = type;
    this.required = required;
    this.bytes = bytes;
    boolean text = type.kind() == Kind.VARCHAR;
    boolean boxed = type.layout() == Kind.Layout.OBJECT || type.kind() == Kind.BINARY;
    longs = new long[type.layout() == Kind.Layout.LONG ? rows : 0];
    doubles = new double[type.layout() == Kind.Layout.DOUBLE ? rows : 0];
    starts = new int[text ? rows : 0];
    lengths = new int[text ? rows : 0];
    objects = new Object[boxed ? rows : 0];
    nulls = new boolean[rows];
  }

  /** A row may be set again, when the record that was to fill it has turned out bad. */
  void set(int row, CsvRecords record, int cell) {
    set(row, record.start(cell), record.valueEnd(cell), record.isNullWord(cell));
  }

  void set(int row, int start, int end, boolean isNull) {
    nulls[row] = false;
    if (isNull || (start == end && type.layout() != Kind.Layout.BYTES)) {
      setBoxed(row, null);
    } else if (type.kind() == Kind.VARCHAR) {
      starts[row] = start;
      lengths[row] = end - start;
    } else if (!(type.isInteger() && setInteger(row, start, end))
        && !(type.kind() == Kind.DOUBLE && setDouble(row, start, end))) {
      setBoxed(row, ValueText.parse(type, new String(bytes, start, end - start, UTF_8)));
    }
  }

  private boolean setInteger(int row, int start, int end) {
    int first = bytes[start] == '-' ? start + 1 : start;
    if (first == end || end - first > SAFE_LONG_DIGITS) {
      return false;
    }
    long value = 0;
    for (int at = first; at < end; at++) {
      int digit = bytes[at] - '0';
      if (digit < 0 || digit > 9) {
        return false;
      }
      value = value * 10 + digit;
    }
    longs[row] = first == start ? value : -value;
    return type.kind() == Kind.BIGINT || value <= Integer.MAX_VALUE;
  }

  private boolean setDouble(int row, int start, int end) {
    int first = bytes[start] == '-' ? start + 1 : start;
    long digits = 0;
    int point = -1;
    for (int at = first; at < end; at++) {
      int digit = bytes[at] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (bytes[at] == '.' && point < 0) {
        point = at;
      } else {
        return false;
      }
    }
    int digitCount = end - first - (point < 0 ? 0 : 1);
    if (digitCount == 0 || digitCount > SAFE_DOUBLE_DIGITS) {
      return false;
    }
    double value = digits / POWERS_OF_TEN[point < 0 ? 0 : end - point - 1];
    doubles[row] = first == start ? value : -value;
    return true;
  }

  void setBoxed(int row, @Nullable Object value) {
    nulls[row] = false;
    if (value == null) {
      if (required) {
        throw Faults.missingId();
      }
      nulls[row] = true;
      anyNull = true;
    } else if (type.layout() == Kind.Layout.LONG) {
      longs[row] = Boxing.unbox(value);
    } else if (type.layout() == Kind.Layout.DOUBLE) {
      doubles[row] = (Double) value;
    }
    if (objects.length > 0) {
      objects[row] = value;
    }
  }

  Vector build(int rows) {
    boolean[] flags = anyNull ? nulls : null;
    return switch (type.layout()) {
      case LONG -> new LongVector(type, longs, rows, flags);
      case DOUBLE -> new DoubleVector(type, doubles, rows, flags);
      case OBJECT -> new ObjectVector(type, objects, rows, flags);
      case BYTES ->
          type.kind() == Kind.VARCHAR
              ? new BytesVector(type, bytes, starts, lengths, rows, flags)
              : Vector.of(type, Arrays.asList(objects).subList(0, rows));
    };
  }
}
