package io.lakegraph.exec.join;

import io.lakegraph.data.Batch;
import io.lakegraph.data.RowSelection;
import io.lakegraph.data.Vector;
import io.lakegraph.exec.batch.Projection;
import io.lakegraph.expr.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a batch of some of a join's columns from pairs of a left and a right row. */
final class PairColumns {
  private final List<Symbol> symbols;
  private final int[] leftPositions;
  private final int[] rightPositions;
  private final int keyCount;

  PairColumns(JoinShape shape, List<Symbol> symbols) {
    this.symbols = symbols;
    this.leftPositions = Projection.positions(symbols, shape.left());
    this.rightPositions = Projection.positions(symbols, shape.right());
    this.keyCount = shape.keyCount();
  }

  /** A right row may be -1, for NULLs, if {@code padded} is set. */
  Batch of(Batch left, int[] leftRows, Batch right, int[] rightRows, int count, boolean padded) {
    boolean wholeLeft = isEveryRow(leftRows, count, left.size());
    Vector[] columns = new Vector[symbols.size()];
    for (int i = 0; i < columns.length; i++) {
      if (leftPositions[i] >= 0) {
        Vector column = left.column(keyCount + leftPositions[i]);
        columns[i] = wholeLeft ? column : column.gather(leftRows, count);
      } else {
        Vector column = right.column(rightPositions[i]);
        columns[i] =
            padded ? column.gatherOrNull(rightRows, count) : column.gather(rightRows, count);
      }
    }
    return new Batch(count, columns);
  }

  /** Left rows by themselves: the right columns are NULL, and the mark is as given. */
  Batch ofLeft(Batch left, RowSelection rows, @Nullable Vector mark) {
    Vector[] columns = new Vector[symbols.size()];
    for (int i = 0; i < columns.length; i++) {
      if (leftPositions[i] >= 0) {
        columns[i] = rows.of(left.column(keyCount + leftPositions[i]));
      } else {
        columns[i] = mark != null ? mark : nulls(i, rows.count());
      }
    }
    return new Batch(rows.count(), columns);
  }

  /** Right rows with NULL for the left columns. */
  Batch ofRight(Batch right) {
    Vector[] columns = new Vector[symbols.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] =
          rightPositions[i] >= 0 ? right.column(rightPositions[i]) : nulls(i, right.size());
    }
    return new Batch(right.size(), columns);
  }

  private Vector nulls(int column, int count) {
    return Vector.constant(symbols.get(column).type(), null, count);
  }

  private static boolean isEveryRow(int[] rows, int count, int size) {
    if (count != size) {
      return false;
    }
    for (int i = 0; i < count; i++) {
      if (rows[i] != i) {
        return false;
      }
    }
    return true;
  }
}
