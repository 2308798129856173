package io.lakegraph.aggregate;

import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import java.util.Arrays;

/**
 * Variance and standard deviation from a running mean and sum of squared deviations, which unlike a
 * sum of squares stays accurate when the values are large and close together.
 */
final class Variance extends Accumulator {
  private static final int WIDTH = 3;

  private final boolean sample;
  private final boolean root;

  /** Each group's number of rows, mean and sum of squared deviations. */
  private double[] cells = {};

  Variance(boolean sample, boolean root) {
    super(1);
    this.sample = sample;
    this.root = root;
  }

  @Override
  void resize(int groups) {
    cells = Arrays.copyOf(cells, WIDTH * groups);
  }

  @Override
  void addPresent(Vector[] inputs, int[] groups, int count) {
    double[] values = doubles(inputs[0]);
    for (int i = 0; i < count; i++) {
      int cell = WIDTH * groups[i];
      double deviation = values[i] - cells[cell + 1];
      cells[cell]++;
      cells[cell + 1] += deviation / cells[cell];
      cells[cell + 2] += deviation * (values[i] - cells[cell + 1]);
    }
  }

  @Override
  void mergePresent(Vector[] state, int[] groups, int count) {
    double[] rows = doubles(state[0]);
    double[] means = doubles(state[1]);
    double[] squares = doubles(state[2]);
    for (int i = 0; i < count; i++) {
      if (rows[i] > 0) {
        int cell = WIDTH * groups[i];
        double share = rows[i] / (cells[cell] + rows[i]);
        double deviation = means[i] - cells[cell + 1];
        cells[cell + 2] += squares[i] + cells[cell] * share * deviation * deviation;
        cells[cell + 1] += deviation * share;
        cells[cell] += rows[i];
      }
    }
  }

  @Override
  public Vector[] state(int from, int count) {
    return DoubleSum.columns(cells, WIDTH, from, count);
  }

  @Override
  public Vector result(int from, int count) {
    VectorBuilder result = new VectorBuilder(Type.DOUBLE, count);
    for (int group = from; group < from + count; group++) {
      double divisor = cells[WIDTH * group] - (sample ? 1 : 0);
      if (divisor <= 0) {
        result.addNull();
      } else {
        double variance = cells[WIDTH * group + 2] / divisor;
        result.addDouble(root ? Math.sqrt(variance) : variance);
      }
    }
    return result.build();
  }

  @Override
  int bytesPerGroup() {
    return WIDTH * Double.BYTES;
  }
}
