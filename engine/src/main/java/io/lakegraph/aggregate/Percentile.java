package io.lakegraph.aggregate;

import io.lakegraph.data.BytesVector;
import io.lakegraph.data.DoubleOrder;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.ThreadLocalRandom;

/** Exact quantiles: keeps each group's numbers, and selects among them without sorting. */
final class Percentile extends ByteCollector {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final Quantile quantile;

  Percentile(Quantile quantile) {
    this.quantile = quantile;
  }

  @Override
  void addPresent(Vector[] inputs, int[] groups, int count) {
    double[] values = doubles(inputs[0]);
    for (int i = 0; i < count; i++) {
      int end = length(groups[i]);
      LONGS.set(extend(groups[i], Long.BYTES), end, DoubleOrder.encode(values[i]));
    }
  }

  @Override
  void mergePresent(Vector[] state, int[] groups, int count) {
    BytesVector lists = (BytesVector) state[0];
    for (int i = 0; i < count; i++) {
      append(groups[i], lists.bytes(), lists.starts()[i], lists.lengths()[i]);
    }
  }

  @Override
  public Vector result(int from, int count) {
    VectorBuilder result = new VectorBuilder(Type.DOUBLE, count);
    for (int group = from; group < from + count; group++) {
      byte[] buffer = buffer(group);
      if (buffer == null) {
        result.addNull();
        continue;
      }
      long[] codes = new long[length(group) / Long.BYTES];
      ByteBuffer.wrap(buffer).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(codes);
      result.addDouble(
          quantile.among(codes.length, place -> DoubleOrder.decode(select(codes, place))));
    }
    return result.build();
  }

  /** The value that sorting would put at this place, by quickselect. */
  private static long select(long[] values, int place) {
    int low = 0;
    int high = values.length - 1;
    while (low < high) {
      long pivot = values[ThreadLocalRandom.current().nextInt(low, high + 1)];
      int left = low;
      int right = high;
      while (left <= right) {
        while (values[left] < pivot) {
          left++;
        }
        while (values[right] > pivot) {
          right--;
        }
        if (left <= right) {
          long moved = values[left];
          values[left++] = values[right];
          values[right--] = moved;
        }
      }
      low = place > right ? left : low;
      high = place < left ? right : high;
    }
    return values[place];
  }
}
