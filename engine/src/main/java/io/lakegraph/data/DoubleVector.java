package io.lakegraph.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** FLOAT and DOUBLE values. */
public final class DoubleVector extends Vector {
  private final double[] values;

  public DoubleVector(Type type, double[] values, int size, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.values = values;
  }

  public double[] values() {
    return values;
  }

  @Override
  Object box(int row) {
    return values[row];
  }

  @Override
  public DoubleVector gather(int[] rows, int count) {
    double[] gathered = new double[count];
    for (int i = 0; i < count; i++) {
      gathered[i] = values[rows[i]];
    }
    return new DoubleVector(type(), gathered, count, gatherNulls(rows, count));
  }

  @Override
  DoubleVector copyRange(int from, int count, boolean @Nullable [] rangeNulls) {
    return new DoubleVector(
        type(), Arrays.copyOfRange(values, from, from + count), count, rangeNulls);
  }

  @Override
  public DoubleVector with(Type newType, boolean @Nullable [] newNulls) {
    return new DoubleVector(newType, values, size(), newNulls);
  }

  @Override
  public long estimatedBytes() {
    return 8L * size();
  }
}
