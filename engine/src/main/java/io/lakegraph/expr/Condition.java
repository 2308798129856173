package io.lakegraph.expr;

import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;

/**
 * A kernel that tests rows, and gives NULL where an argument is NULL. A filter asks it for the rows
 * that pass, so no vector of booleans is made.
 */
public abstract class Condition implements ScalarFunction.Kernel {
  /**
   * Writes the rows that pass to {@code out}, which may be {@code rows}, and counts them. No
   * argument is NULL in the given rows.
   */
  protected abstract int test(Vector[] arguments, int[] rows, int count, int[] out);

  /** As {@link #test}, for any rows. */
  public final int select(Vector[] arguments, int[] rows, int count, int[] out) {
    int[] present = rows;
    int presentCount = count;
    for (Vector argument : arguments) {
      boolean[] nulls = argument.nulls();
      if (nulls != null) {
        presentCount = Rows.flagged(nulls, false, present, presentCount, out);
        present = out;
      }
    }
    return test(arguments, present, presentCount, out);
  }

  @Override
  public final Vector apply(Vector[] arguments, int rows) {
    int[] passed = new int[rows];
    int count = select(arguments, Rows.all(rows), rows, passed);
    long[] values = new long[rows];
    for (int i = 0; i < count; i++) {
      values[passed[i]] = 1;
    }
    return new LongVector(Type.BOOLEAN, values, rows, Rows.anyNull(arguments, rows));
  }
}
