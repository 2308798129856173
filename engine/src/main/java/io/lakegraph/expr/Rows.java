package io.lakegraph.expr;

import io.lakegraph.data.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Lists of row numbers, always ascending, and NULL flags. */
public final class Rows {
  private static volatile int[] ascending = {};

  private Rows() {}

  /** The numbers 0, 1, 2 and so on, at least {@code count} of them. Shared: never write to it. */
  public static int[] all(int count) {
    int[] rows = ascending;
    if (rows.length < count) {
      rows = new int[count];
      for (int i = 0; i < count; i++) {
        rows[i] = i;
      }
      ascending = rows;
    }
    return rows;
  }

  /** Flags the rows in which any of the vectors is NULL. May be one vector's own array. */
  public static boolean @Nullable [] anyNull(Vector[] vectors, int rows) {
    boolean[] merged = null;
    for (Vector vector : vectors) {
      boolean[] nulls = vector.nulls();
      if (merged == null) {
        merged = nulls;
      } else if (nulls != null) {
        merged = Arrays.copyOf(merged, rows);
        for (int i = 0; i < rows; i++) {
          merged[i] |= nulls[i];
        }
      }
    }
    return merged;
  }

  /** Writes the rows whose flag is as wanted to {@code out}, which may be {@code rows}. */
  static int flagged(boolean[] flags, boolean wanted, int[] rows, int count, int[] out) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      out[kept] = row;
      kept += flags[row] == wanted ? 1 : 0;
    }
    return kept;
  }
}
