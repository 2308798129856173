package io.lakegraph.aggregate;

import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import java.util.Arrays;

/** {@code count}, and {@code count_if}, which adds up its conditions. */
final class Count extends Accumulator {
  private final boolean conditional;
  private long[] counts = {};

  Count(int inputs, boolean conditional) {
    super(inputs);
    this.conditional = conditional;
  }

  @Override
  void resize(int groups) {
    counts = Arrays.copyOf(counts, groups);
  }

  @Override
  void addPresent(Vector[] inputs, int[] groups, int count) {
    if (conditional) {
      mergePresent(inputs, groups, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      counts[groups[i]]++;
    }
  }

  @Override
  void addPresentToFirst(Vector[] inputs, int count) {
    if (conditional) {
      super.addPresentToFirst(inputs, count);
    } else {
      counts[0] += count;
    }
  }

  @Override
  void mergePresent(Vector[] state, int[] groups, int count) {
    long[] more = longs(state[0]);
    for (int i = 0; i < count; i++) {
      counts[groups[i]] += more[i];
    }
  }

  @Override
  public Vector[] state(int from, int count) {
    return new Vector[] {result(from, count)};
  }

  @Override
  public Vector result(int from, int count) {
    return new LongVector(Type.BIGINT, Arrays.copyOfRange(counts, from, from + count), count, null);
  }

  @Override
  int bytesPerGroup() {
    return Long.BYTES;
  }
}
