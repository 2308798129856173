package io.lakegraph.aggregate;

import io.lakegraph.data.DoubleVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import java.util.Arrays;

/** The sum or average of floating-point numbers. */
final class DoubleSum extends Accumulator {
  private final boolean average;

  /** Each group's total, then its number of rows. */
  private double[] cells = {};

  DoubleSum(boolean average) {
    super(1);
    this.average = average;
  }

  @Override
  void resize(int groups) {
    cells = Arrays.copyOf(cells, 2 * groups);
  }

  @Override
  void addPresent(Vector[] inputs, int[] groups, int count) {
    double[] values = doubles(inputs[0]);
    for (int i = 0; i < count; i++) {
      cells[2 * groups[i]] += values[i];
      cells[2 * groups[i] + 1]++;
    }
  }

  @Override
  void addPresentToFirst(Vector[] inputs, int count) {
    double[] values = doubles(inputs[0]);
    double total = cells[0];
    for (int i = 0; i < count; i++) {
      total += values[i];
    }
    cells[0] = total;
    cells[1] += count;
  }

  @Override
  void mergePresent(Vector[] state, int[] groups, int count) {
    double[] totals = doubles(state[0]);
    double[] rows = doubles(state[1]);
    for (int i = 0; i < count; i++) {
      cells[2 * groups[i]] += totals[i];
      cells[2 * groups[i] + 1] += rows[i];
    }
  }

  @Override
  public Vector[] state(int from, int count) {
    return columns(cells, 2, from, count);
  }

  /** Takes apart cells that hold {@code width} numbers for each group. */
  static Vector[] columns(double[] cells, int width, int from, int count) {
    Vector[] columns = new Vector[width];
    for (int column = 0; column < width; column++) {
      double[] values = new double[count];
      for (int i = 0; i < count; i++) {
        values[i] = cells[width * (from + i) + column];
      }
      columns[column] = new DoubleVector(Type.DOUBLE, values, count, null);
    }
    return columns;
  }

  @Override
  public Vector result(int from, int count) {
    VectorBuilder result = new VectorBuilder(Type.DOUBLE, count);
    for (int cell = 2 * from; cell < 2 * (from + count); cell += 2) {
      if (cells[cell + 1] == 0) {
        result.addNull();
      } else {
        result.addDouble(average ? cells[cell] / cells[cell + 1] : cells[cell]);
      }
    }
    return result.build();
  }

  @Override
  int bytesPerGroup() {
    return 2 * Double.BYTES;
  }
}
