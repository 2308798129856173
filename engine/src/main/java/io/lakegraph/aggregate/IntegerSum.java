package io.lakegraph.aggregate;

import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import io.lakegraph.plan.AggregateCall;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * The sum or average of integers. A total may wrap around on the way; the wraps are counted, so
 * that overflow depends on the true total and not on the order of the rows.
 */
final class IntegerSum extends Accumulator {
  private final AggregateCall call;
  private final boolean average;

  /** Each group's total, then its number of rows: one cache line serves both. */
  private long[] cells = {};

  /** Stays empty until a total wraps. */
  private long[] wraps = {};

  IntegerSum(AggregateCall call, boolean average) {
    super(1);
    this.call = call;
    this.average = average;
  }

  @Override
  void resize(int groups) {
    cells = Arrays.copyOf(cells, 2 * groups);
  }

  @Override
  void addPresent(Vector[] inputs, int[] groups, int count) {
    long[] values = longs(inputs[0]);
    for (int i = 0; i < count; i++) {
      addTo(groups[i], values[i], 1);
    }
  }

  @Override
  void addPresentToFirst(Vector[] inputs, int count) {
    long[] values = longs(inputs[0]);
    // Halves cannot overflow in one batch, so the loop needs no check.
    long low = 0;
    long high = 0;
    for (int i = 0; i < count; i++) {
      low += values[i] & 0xFFFF_FFFFL;
      high += values[i] >> 32;
    }
    addTo(0, low, count);
    addTo(0, high << 32, 0);
    addWraps(0, (high - (int) high) >> 32);
  }

  @Override
  void mergePresent(Vector[] state, int[] groups, int count) {
    long[] totals = longs(state[0]);
    long[] rows = longs(state[1]);
    long[] moreWraps = longs(state[2]);
    for (int i = 0; i < count; i++) {
      addTo(groups[i], totals[i], rows[i]);
      addWraps(groups[i], moreWraps[i]);
    }
  }

  private void addTo(int group, long value, long rows) {
    long before = cells[2 * group];
    long after = before + value;
    cells[2 * group] = after;
    cells[2 * group + 1] += rows;
    if (((before ^ after) & (value ^ after)) < 0) {
      addWraps(group, Long.signum(value));
    }
  }

  private void addWraps(int group, long count) {
    if (count != 0) {
      if (group >= wraps.length) {
        wraps = Arrays.copyOf(wraps, cells.length / 2);
      }
      wraps[group] += count;
    }
  }

  private long wrapsOf(int group) {
    return group < wraps.length ? wraps[group] : 0;
  }

  @Override
  public Vector[] state(int from, int count) {
    long[] totals = new long[count];
    long[] rows = new long[count];
    long[] wrapped = new long[count];
    for (int i = 0; i < count; i++) {
      totals[i] = cells[2 * (from + i)];
      rows[i] = cells[2 * (from + i) + 1];
      wrapped[i] = wrapsOf(from + i);
    }
    return new Vector[] {
      new LongVector(Type.BIGINT, totals, count, null),
      new LongVector(Type.BIGINT, rows, count, null),
      new LongVector(Type.BIGINT, wrapped, count, null)
    };
  }

  @Override
  public Vector result(int from, int count) {
    VectorBuilder result = new VectorBuilder(average ? Type.DOUBLE : Type.BIGINT, count);
    for (int group = from; group < from + count; group++) {
      long total = cells[2 * group];
      long rows = cells[2 * group + 1];
      if (rows == 0) {
        result.addNull();
      } else if (average) {
        result.addDouble((wrapsOf(group) * 0x1p64 + (double) total) / (double) rows);
      } else if (wrapsOf(group) == 0) {
        result.addLong(total);
      } else {
        throw Accumulators.overflow(
            call, BigInteger.valueOf(wrapsOf(group)).shiftLeft(64).add(BigInteger.valueOf(total)));
      }
    }
    return result.build();
  }

  @Override
  int bytesPerGroup() {
    return 2 * Long.BYTES;
  }
}
