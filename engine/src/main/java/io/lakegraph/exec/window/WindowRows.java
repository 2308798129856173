package io.lakegraph.exec.window;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.Batch;
import io.lakegraph.data.DoubleVector;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.ValueOrder;
import io.lakegraph.data.Vector;
import io.lakegraph.exec.sort.SortColumn;
import io.lakegraph.plan.Window;
import java.math.BigDecimal;
import java.util.List;

/** Whole partitions in window order, and where their partitions, peers and frames lie. */
final class WindowRows {
  private final Batch batch;
  private final List<SortColumn> order;
  private final Segments partitions;
  private final Segments peers;

  WindowRows(Batch batch, List<SortColumn> partition, List<SortColumn> order) {
    this.batch = batch;
    this.order = order;
    boolean[] begins = new boolean[batch.size()];
    this.partitions = cut(partition, begins);
    this.peers = cut(order, begins);
  }

  private Segments cut(List<SortColumn> keys, boolean[] begins) {
    for (SortColumn key : keys) {
      Vector column = batch.column(key.position());
      for (int row = 1; row < begins.length; row++) {
        begins[row] = begins[row] || key.compare(column, row - 1, column, row) != 0;
      }
    }
    return Segments.of(begins);
  }

  Batch batch() {
    return batch;
  }

  Segments partitions() {
    return partitions;
  }

  Segments peers() {
    return peers;
  }

  Frames frames(Window.Frame frame) {
    int[] starts = bounds(frame.unit(), frame.start(), 0);
    int[] ends = bounds(frame.unit(), frame.end(), 1);
    for (int row = 0; row < ends.length; row++) {
      ends[row] = Math.max(ends[row], starts[row]);
    }
    return new Frames(starts, ends);
  }

  /** For each row, the first row at the distance from it, or if {@code past} is 1, beyond that. */
  private int[] bounds(Window.Unit unit, double distance, int past) {
    int[] bounds = new int[batch.size()];
    boolean byValue = unit == Window.Unit.RANGE && distance != 0 && Double.isFinite(distance);
    long steps = (long) Math.max(-bounds.length - 1.0, Math.min(bounds.length, distance)) + past;
    for (int row = 0; row < bounds.length; row++) {
      int first = partitions.start(row);
      int end = partitions.end(row);
      long bound;
      if (byValue) {
        bound = boundByValue(row, row == first ? first : bounds[row - 1], distance, past);
      } else if (unit == Window.Unit.ROWS) {
        bound = row + steps;
      } else {
        long group = peers.numbers()[row] + steps;
        bound = peers.starts()[(int) Math.max(0, Math.min(peers.starts().length - 1, group))];
      }
      bounds[row] = (int) Math.max(first, Math.min(end, bound));
    }
    return bounds;
  }

  /** A bound never moves back within a partition, so the search goes on from the one before. */
  private int boundByValue(int row, int previous, double distance, int past) {
    SortColumn key = order.get(0);
    Vector column = batch.column(key.position());
    if (column.isNull(row)) {
      return past == 0 ? peers.start(row) : peers.end(row);
    }
    int direction = key.descending() ? -1 : 1;
    int bound = previous;
    while (bound < partitions.end(row)
        && (column.isNull(bound)
            ? key.nullsFirst()
            : direction * compareShifted(column, bound, row, direction * distance) < past)) {
      bound++;
    }
    return bound;
  }

  /** How one row's value stands to another's plus a distance. */
  private static int compareShifted(Vector column, int row, int origin, double distance) {
    if (column instanceof LongVector longs) {
      long value = longs.values()[row];
      long base = longs.values()[origin];
      long gap = value - base;
      boolean wrapped = ((value ^ base) & (value ^ gap)) < 0;
      return ValueOrder.compareDoubles(
          wrapped ? (double) value - (double) base : (double) gap, distance);
    }
    if (column instanceof DoubleVector doubles) {
      return ValueOrder.compareDoubles(doubles.values()[row], doubles.values()[origin] + distance);
    }
    BigDecimal base = (BigDecimal) requireNonNull(column.get(origin));
    return ValueOrder.compare(column.get(row), base.add(BigDecimal.valueOf(distance)));
  }
}
