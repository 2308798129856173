package io.lakegraph.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Integers, booleans, dates, times and graph references. */
public final class LongVector extends Vector {
  private final long[] values;

  public LongVector(Type type, long[] values, int size, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.values = values;
  }

  public long[] values() {
    return values;
  }

  @Override
  Object box(int row) {
    return Boxing.box(type(), values[row]);
  }

  @Override
  public LongVector gather(int[] rows, int count) {
    long[] gathered = new long[count];
    for (int i = 0; i < count; i++) {
      gathered[i] = values[rows[i]];
    }
    return new LongVector(type(), gathered, count, gatherNulls(rows, count));
  }

  @Override
  LongVector copyRange(int from, int count, boolean @Nullable [] rangeNulls) {
    return new LongVector(
        type(), Arrays.copyOfRange(values, from, from + count), count, rangeNulls);
  }

  @Override
  public LongVector with(Type newType, boolean @Nullable [] newNulls) {
    return new LongVector(newType, values, size(), newNulls);
  }

  @Override
  public long estimatedBytes() {
    return 8L * size();
  }
}
