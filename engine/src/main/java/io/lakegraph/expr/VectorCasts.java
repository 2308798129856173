package io.lakegraph.expr;

import io.lakegraph.data.BytesVector;
import io.lakegraph.data.Decimals;
import io.lakegraph.data.DoubleVector;
import io.lakegraph.data.Kind;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.ObjectVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Converts whole vectors: the common cases in primitive loops, the rest by {@link ValueCasts}. */
final class VectorCasts {
  private static final int LONGEST_INTEGER_TEXT = 20;
  private static final int SAFE_LONG_DIGITS = 18;

  private static final long MICROS_PER_DAY = 86_400_000_000L;

  private VectorCasts() {}

  static Vector convert(Vector source, Type type, Cast.Mode mode) {
    if (source.type().kind() == Kind.NULL) {
      return Vector.constant(type, null, source.size());
    }
    Vector converted = convertUnboxed(source, type, mode);
    return converted != null ? converted : convertBoxed(source, type, mode);
  }

  /** Null if there is no loop for the types, or a value needs more care than the loop takes. */
  private static @Nullable Vector convertUnboxed(Vector source, Type type, Cast.Mode mode) {
    Type from = source.type();
    if (isRelabelling(from.kind(), type)) {
      return source.with(type, source.nulls());
    }
    if (source instanceof LongVector longs && from.isInteger()) {
      return switch (type.kind()) {
        case INT -> narrow(longs, type);
        case DOUBLE -> integersToDoubles(longs);
        case VARCHAR -> integersToText(longs);
        case DECIMAL -> integersToDecimals(longs, type);
        default -> null;
      };
    }
    if (source instanceof LongVector longs
        && from.kind() == Kind.TIMESTAMP
        && type.kind() == Kind.DATE
        && mode != Cast.Mode.ASSIGN) {
      long[] days = new long[source.size()];
      Arrays.setAll(days, row -> Math.floorDiv(longs.values()[row], MICROS_PER_DAY));
      return new LongVector(type, days, days.length, source.nulls());
    }
    if (source instanceof DoubleVector doubles && type.isInteger()) {
      return narrow(doublesToIntegers(doubles, mode != Cast.Mode.ASSIGN), type);
    }
    if (source instanceof BytesVector text && from.kind() == Kind.VARCHAR && type.isInteger()) {
      return narrow(textToIntegers(text), type);
    }
    return null;
  }

  private static boolean isRelabelling(Kind from, Type to) {
    return switch (from) {
      case BOOLEAN, INT -> to.isInteger();
      case FLOAT -> to.isFloating();
      case VARCHAR -> to.kind() == Kind.BINARY;
      case VERTEX, EDGE, PATH -> to.kind() == from;
      default -> false;
    };
  }

  private static Vector convertBoxed(Vector source, Type type, Cast.Mode mode) {
    VectorBuilder builder = new VectorBuilder(type, source.size());
    for (int row = 0; row < source.size(); row++) {
      Object value = source.get(row);
      if (value == null) {
        builder.addNull();
        continue;
      }
      Object converted = ValueCasts.convert(value, source.type(), type, mode);
      if (converted == null && mode != Cast.Mode.TRY) {
        throw ValueCasts.misfit(value, source.type(), type);
      }
      builder.add(converted);
    }
    return builder.build();
  }

  private static @Nullable Vector narrow(@Nullable LongVector source, Type type) {
    if (source == null || type.kind() == Kind.BIGINT) {
      return source;
    }
    long[] values = source.values();
    for (int row = 0; row < source.size(); row++) {
      if (values[row] != (int) values[row] && !source.isNull(row)) {
        return null;
      }
    }
    return source.with(type, source.nulls());
  }

  private static Vector integersToDoubles(LongVector source) {
    long[] values = source.values();
    double[] doubles = new double[source.size()];
    for (int row = 0; row < doubles.length; row++) {
      doubles[row] = (double) values[row];
    }
    return new DoubleVector(Type.DOUBLE, doubles, doubles.length, source.nulls());
  }

  private static @Nullable LongVector doublesToIntegers(DoubleVector source, boolean cutFraction) {
    double[] values = source.values();
    long[] longs = new long[source.size()];
    for (int row = 0; row < longs.length; row++) {
      double value = values[row];
      longs[row] = (long) value;
      boolean fits = Math.abs(value) < 0x1p63 && (cutFraction || (double) longs[row] == value);
      if (!fits && !source.isNull(row)) {
        return null;
      }
    }
    return new LongVector(Type.BIGINT, longs, longs.length, source.nulls());
  }

  private static @Nullable Vector integersToDecimals(LongVector source, Type type) {
    if (Decimals.wholeDigits(source.type()) > Decimals.wholeDigits(type)) {
      return null;
    }
    Object[] decimals = new Object[source.size()];
    for (int row = 0; row < decimals.length; row++) {
      decimals[row] = BigDecimal.valueOf(source.values()[row]).setScale(type.scale());
    }
    return new ObjectVector(type, decimals, decimals.length, source.nulls());
  }

  private static Vector integersToText(LongVector source) {
    VectorBuilder builder = new VectorBuilder(Type.VARCHAR, source.size());
    byte[] digits = new byte[LONGEST_INTEGER_TEXT];
    for (int row = 0; row < source.size(); row++) {
      long rest = source.values()[row];
      int start = digits.length;
      do {
        digits[--start] = (byte) ('0' + Math.abs(rest % 10));
        rest /= 10;
      } while (rest != 0);
      if (source.values()[row] < 0) {
        digits[--start] = '-';
      }
      builder.addBytes(digits, start, digits.length - start);
    }
    return builder.build().with(Type.VARCHAR, source.nulls());
  }

  private static @Nullable LongVector textToIntegers(BytesVector source) {
    byte[] bytes = source.bytes();
    long[] longs = new long[source.size()];
    for (int row = 0; row < longs.length; row++) {
      if (source.isNull(row)) {
        continue;
      }
      int end = source.starts()[row] + source.lengths()[row];
      boolean negative = source.lengths()[row] > 0 && bytes[source.starts()[row]] == '-';
      int start = source.starts()[row] + (negative ? 1 : 0);
      if (start == end || end - start > SAFE_LONG_DIGITS) {
        return null;
      }
      long value = 0;
      for (int at = start; at < end; at++) {
        if (bytes[at] < '0' || bytes[at] > '9') {
          return null;
        }
        value = value * 10 + bytes[at] - '0';
      }
      longs[row] = negative ? -value : value;
    }
    return new LongVector(Type.BIGINT, longs, longs.length, source.nulls());
  }
}
