package io.lakegraph.exec.window;

import io.lakegraph.data.DoubleVector;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** Counts, sums and averages over frames in linear time. No value is NULL. */
final class SlidingTotals {
  private SlidingTotals() {}

  /** The rows in each frame or, given a number for each row's key, the distinct keys. */
  static Vector counts(Frames frames, int @Nullable [] keys) {
    long[] counts = new long[frames.count()];
    int[] occurrences = new int[keys == null ? 0 : keys.length];
    int distinct = 0;
    int start = 0;
    int end = 0;
    for (int frame = 0; frame < counts.length; frame++) {
      for (; keys != null && end < frames.ends()[frame]; end++) {
        distinct += occurrences[keys[end]]++ == 0 ? 1 : 0;
      }
      for (; keys != null && start < frames.starts()[frame]; start++) {
        distinct -= --occurrences[keys[start]] == 0 ? 1 : 0;
      }
      counts[frame] = keys == null ? frames.ends()[frame] - frames.starts()[frame] : distinct;
    }
    return new LongVector(Type.BIGINT, counts, counts.length, null);
  }

  /**
   * Null where this would not be exact: subtracting doubles loses digits, so their frames must only
   * grow, and the running total of integers must fit a long.
   */
  static @Nullable Vector sums(Vector values, Frames frames, boolean average, boolean growing) {
    if (values instanceof LongVector longs) {
      return integerSums(longs, frames, average);
    }
    return growing && values instanceof DoubleVector doubles
        ? growingSums(doubles.values(), frames, average)
        : null;
  }

  private static @Nullable Vector integerSums(LongVector values, Frames frames, boolean average) {
    long[] before = new long[values.size() + 1];
    long safe = Long.MAX_VALUE / before.length;
    for (int row = 0; row < values.size(); row++) {
      long value = values.values()[row];
      if (value > safe || value < -safe) {
        return null;
      }
      before[row + 1] = before[row] + value;
    }
    VectorBuilder sums = new VectorBuilder(average ? Type.DOUBLE : Type.BIGINT, frames.count());
    for (int frame = 0; frame < frames.count(); frame++) {
      int rows = frames.ends()[frame] - frames.starts()[frame];
      long total = before[frames.ends()[frame]] - before[frames.starts()[frame]];
      if (rows == 0) {
        sums.addNull();
      } else if (average) {
        sums.addDouble((double) total / rows);
      } else {
        sums.addLong(total);
      }
    }
    return sums.build();
  }

  private static Vector growingSums(double[] values, Frames frames, boolean average) {
    VectorBuilder sums = new VectorBuilder(Type.DOUBLE, frames.count());
    double total = 0;
    int start = 0;
    int end = 0;
    for (int frame = 0; frame < frames.count(); frame++) {
      if (frames.starts()[frame] != start) {
        start = frames.starts()[frame];
        end = start;
        total = 0;
      }
      while (end < frames.ends()[frame]) {
        total += values[end++];
      }
      if (end == start) {
        sums.addNull();
      } else {
        sums.addDouble(average ? total / (end - start) : total);
      }
    }
    return sums.build();
  }
}
