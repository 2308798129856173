package io.lakegraph.match.operator;

import io.lakegraph.data.Batch;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Vector;
import io.lakegraph.expr.Symbol;
import java.util.List;
import java.util.function.IntFunction;

/** Finds and copies the columns that the pattern operators pass on. */
final class Columns {
  private Columns() {}

  /** The position of each wanted symbol in the layout, or -1. */
  static int[] positions(List<Symbol> layout, List<Symbol> wanted) {
    int[] positions = new int[wanted.size()];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = layout.indexOf(wanted.get(i));
    }
    return positions;
  }

  static long[] longs(Batch batch, int column) {
    return ((LongVector) batch.column(column)).values();
  }

  /** Some rows of the columns at these positions; where a position is -1, that column is added. */
  static Batch gather(
      Batch batch, int[] positions, int[] rows, int count, IntFunction<Vector> added) {
    Vector[] columns = new Vector[positions.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] =
          positions[i] < 0 ? added.apply(i) : batch.column(positions[i]).gather(rows, count);
    }
    return new Batch(count, columns);
  }
}
