package io.lakegraph.data;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decimals, arrays, maps, rows and paths, kept boxed. */
public final class ObjectVector extends Vector {
  private static final long TYPICAL_VALUE_BYTES = 64;

  private final @Nullable Object[] values;

  public ObjectVector(Type type, @Nullable Object[] values, int size, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.values = values;
  }

  public @Nullable Object[] values() {
    return values;
  }

  @Override
  Object box(int row) {
    return requireNonNull(values[row]);
  }

  @Override
  public ObjectVector gather(int[] rows, int count) {
    Object[] gathered = new Object[count];
    for (int i = 0; i < count; i++) {
      gathered[i] = values[rows[i]];
    }
    return new ObjectVector(type(), gathered, count, gatherNulls(rows, count));
  }

  @Override
  ObjectVector copyRange(int from, int count, boolean @Nullable [] rangeNulls) {
    return new ObjectVector(
        type(), Arrays.copyOfRange(values, from, from + count), count, rangeNulls);
  }

  @Override
  public ObjectVector with(Type newType, boolean @Nullable [] newNulls) {
    return new ObjectVector(newType, values, size(), newNulls);
  }

  @Override
  public long estimatedBytes() {
    return TYPICAL_VALUE_BYTES * size();
  }
}
