package io.lakegraph.data;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column for a run of rows. A vector never changes, so it may be kept and shared
 * between threads; whoever makes one from arrays gives those arrays up. The arrays may be longer
 * than {@link #size()}, and what they hold for a NULL is arbitrary but safe to read.
 */
public abstract sealed class Vector permits LongVector, DoubleVector, BytesVector, ObjectVector {
  private final Type type;
  private final int size;
  private final boolean @Nullable [] nulls;

  Vector(Type type, int size, boolean @Nullable [] nulls) {
    this.type = type;
    this.size = size;
    this.nulls = nulls;
  }

  /** A vector of boxed values, of the classes that {@link Kind} names. */
  public static Vector of(Type type, List<?> values) {
    VectorBuilder builder = new VectorBuilder(type, values.size());
    values.forEach(builder::add);
    return builder.build();
  }

  public static Vector constant(Type type, @Nullable Object value, int size) {
    VectorBuilder one = new VectorBuilder(type, 1);
    one.add(value);
    return one.build().gather(new int[size], size);
  }

  public static Vector concat(Type type, List<Vector> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    long rows = parts.stream().mapToLong(Vector::size).sum();
    VectorBuilder builder = new VectorBuilder(type, VectorBuilder.arrayLength(rows));
    parts.forEach(builder::addAll);
    return builder.build();
  }

  public final Type type() {
    return type;
  }

  public final int size() {
    return size;
  }

  /** One flag for each row, or null when no row is NULL. */
  public final boolean @Nullable [] nulls() {
    return nulls;
  }

  public final boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  /** One value, boxed as {@link Kind} describes. Too slow for inner loops. */
  public final @Nullable Object get(int row) {
    return isNull(row) ? null : box(row);
  }

  abstract Object box(int row);

  /** The values at the first {@code count} of the given rows. */
  public abstract Vector gather(int[] rows, int count);

  /** As {@link #gather}, but a negative row gives NULL. */
  public final Vector gatherOrNull(int[] rows, int count) {
    if (size == 0) {
      return constant(type, null, count);
    }
    int[] present = new int[count];
    boolean[] missing = new boolean[count];
    boolean anyMissing = false;
    for (int i = 0; i < count; i++) {
      present[i] = Math.max(rows[i], 0);
      missing[i] = rows[i] < 0 || isNull(present[i]);
      anyMissing |= missing[i];
    }
    return gather(present, count).with(type, anyMissing ? missing : null);
  }

  public final Vector slice(int from, int count) {
    if (from == 0 && count == size) {
      return this;
    }
    return copyRange(
        from, count, nulls == null ? null : Arrays.copyOfRange(nulls, from, from + count));
  }

  abstract Vector copyRange(int from, int count, boolean @Nullable [] rangeNulls);

  /** The same stored values under another type of the same layout, with other NULL flags. */
  public abstract Vector with(Type newType, boolean @Nullable [] newNulls);

  /** About how much heap the rows take. */
  public abstract long estimatedBytes();

  final boolean @Nullable [] gatherNulls(int[] rows, int count) {
    if (nulls == null) {
      return null;
    }
    boolean[] gathered = new boolean[count];
    for (int i = 0; i < count; i++) {
      gathered[i] = nulls[rows[i]];
    }
    return gathered;
  }
}
