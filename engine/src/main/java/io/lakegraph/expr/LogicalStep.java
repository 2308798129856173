package io.lakegraph.expr;

import io.lakegraph.data.Batch;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import java.util.Arrays;

/** AND or OR, each term on the rows that the terms before it left undecided. */
final class LogicalStep extends Step {
  private final boolean isAnd;
  private final Step[] terms;

  LogicalStep(boolean isAnd, Step[] terms) {
    this.isAnd = isAnd;
    this.terms = terms;
  }

  @Override
  Vector evaluate(Batch batch, int[] rows, int count) {
    long deciding = isAnd ? 0 : 1;
    long[] values = new long[count];
    Arrays.fill(values, 1 - deciding);
    boolean[] nulls = new boolean[count];
    boolean anyNull = false;
    int[] open = Arrays.copyOf(rows, count);
    int[] positions = Arrays.copyOf(Rows.all(count), count);
    int openCount = count;
    for (int term = 0; term < terms.length && openCount > 0; term++) {
      LongVector result = (LongVector) terms[term].evaluate(batch, open, openCount);
      anyNull |= result.nulls() != null;
      int kept = 0;
      for (int i = 0; i < openCount; i++) {
        int position = positions[i];
        if (!result.isNull(i) && result.values()[i] == deciding) {
          values[position] = deciding;
          nulls[position] = false;
        } else {
          nulls[position] |= result.isNull(i);
          open[kept] = open[i];
          positions[kept++] = position;
        }
      }
      openCount = kept;
    }
    return new LongVector(Type.BOOLEAN, values, count, anyNull ? nulls : null);
  }

  @Override
  int select(Batch batch, int[] rows, int count, int[] out) {
    if (!isAnd) {
      return selectAny(batch, rows, count, out);
    }
    int kept = terms[0].select(batch, rows, count, out);
    for (int term = 1; term < terms.length && kept > 0; term++) {
      kept = terms[term].select(batch, out, kept, out);
    }
    return kept;
  }

  private int selectAny(Batch batch, int[] rows, int count, int[] out) {
    boolean[] passed = new boolean[batch.size()];
    int[] open = Arrays.copyOf(rows, count);
    int[] found = new int[count];
    int openCount = count;
    for (int term = 0; term < terms.length && openCount > 0; term++) {
      int foundCount = terms[term].select(batch, open, openCount, found);
      for (int i = 0; i < foundCount; i++) {
        passed[found[i]] = true;
      }
      openCount = Rows.flagged(passed, false, open, openCount, open);
    }
    return Rows.flagged(passed, true, rows, count, out);
  }
}
