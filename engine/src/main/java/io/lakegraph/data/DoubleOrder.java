package io.lakegraph.data;

import org.jspecify.annotations.Nullable;

/**
 * Maps doubles to longs that compare as they do: -0.0 equals 0.0, and NaN is one greatest value.
 */
public final class DoubleOrder {
  private DoubleOrder() {}

  public static long encode(double value) {
    return flipNegative(Double.doubleToLongBits(value + 0.0));
  }

  public static double decode(long code) {
    return Double.longBitsToDouble(flipNegative(code));
  }

  /** The values of a LONG vector as they are, or those of a DOUBLE vector encoded. */
  public static long[] codes(Vector vector) {
    if (vector instanceof LongVector longs) {
      return longs.values();
    }
    double[] values = ((DoubleVector) vector).values();
    long[] codes = new long[vector.size()];
    for (int row = 0; row < codes.length; row++) {
      codes[row] = encode(values[row]);
    }
    return codes;
  }

  /** The reverse of {@link #codes}, for the whole array. */
  public static Vector vector(Type type, long[] codes, boolean @Nullable [] nulls) {
    if (type.layout() == Kind.Layout.LONG) {
      return new LongVector(type, codes, codes.length, nulls);
    }
    double[] values = new double[codes.length];
    for (int row = 0; row < codes.length; row++) {
      values[row] = decode(codes[row]);
    }
    return new DoubleVector(type, values, codes.length, nulls);
  }

  private static long flipNegative(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }
}
