package io.lakegraph.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Some of a batch's rows, in order. Picking all of them copies nothing. */
public final class RowSelection {
  private final int @Nullable [] rows;
  private final int count;

  private RowSelection(int @Nullable [] rows, int count) {
    this.rows = rows;
    this.count = count;
  }

  public static RowSelection all(int size) {
    return new RowSelection(null, size);
  }

  /** The first {@code count} of these rising rows, out of {@code size}. */
  public static RowSelection of(int[] rows, int count, int size) {
    return new RowSelection(count == size ? null : rows, count);
  }

  /** The rows whose flag is as wanted. */
  public static RowSelection where(boolean[] flags, boolean wanted, int size) {
    int[] rows = new int[size];
    int count = 0;
    for (int row = 0; row < size; row++) {
      rows[count] = row;
      count += flags[row] == wanted ? 1 : 0;
    }
    return of(rows, count, size);
  }

  /** The rows that have no NULL in the first {@code checked} of the columns. */
  public static RowSelection withoutNulls(Vector[] columns, int checked, int size) {
    boolean[] missing = null;
    for (int column = 0; column < checked; column++) {
      boolean[] nulls = columns[column].nulls();
      if (nulls != null && missing != null) {
        missing = Arrays.copyOf(missing, size);
        for (int row = 0; row < size; row++) {
          missing[row] |= nulls[row];
        }
      } else if (nulls != null) {
        missing = nulls;
      }
    }
    return missing == null ? all(size) : where(missing, false, size);
  }

  public int count() {
    return count;
  }

  /** Where the row that is picked at this position comes from. */
  public int row(int position) {
    return rows == null ? position : rows[position];
  }

  public Batch of(Batch batch) {
    return rows == null ? batch : batch.gather(rows, count);
  }

  public Vector of(Vector column) {
    return rows == null ? column : column.gather(rows, count);
  }

  public Vector[] of(Vector[] columns) {
    if (rows == null) {
      return columns;
    }
    Vector[] picked = new Vector[columns.length];
    for (int column = 0; column < picked.length; column++) {
      picked[column] = columns[column].gather(rows, count);
    }
    return picked;
  }

  public int[] of(int[] values) {
    if (rows == null) {
      return values;
    }
    int[] picked = new int[count];
    for (int i = 0; i < count; i++) {
      picked[i] = values[rows[i]];
    }
    return picked;
  }
}
