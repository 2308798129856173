package io.lakegraph.store.format;

import io.lakegraph.graph.table.Ints;
import java.util.BitSet;

/**
 * Stores doubles that are short decimals, as prices and scores are, as integers and one power of
 * ten. The few that do not come back bit for bit are kept aside. Other data is stored as its bits.
 */
final class DoubleCodec {
  private static final double[] POWERS = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
  private static final int BITS = 255;
  private static final int SAMPLES = 64;

  private DoubleCodec() {}

  static void write(double[] values, int count, ByteWriter out) {
    int exponent = chooseExponent(values, count);
    out.writeByte(exponent);
    long[] integers = out.scratch(count);
    if (exponent == BITS) {
      for (int i = 0; i < count; i++) {
        integers[i] = Double.doubleToRawLongBits(values[i]);
      }
      IntegerCodec.write(integers, out);
      return;
    }
    int[] exceptions = scale(values, POWERS[exponent], integers);
    IntegerCodec.write(integers, out);
    out.writeUnsigned(exceptions.length);
    IntegerCodec.write(exceptions, 0, exceptions.length, out);
    long[] bits = new long[exceptions.length];
    for (int i = 0; i < bits.length; i++) {
      bits[i] = Double.doubleToRawLongBits(values[exceptions[i]]);
    }
    IntegerCodec.write(bits, out);
  }

  /** Fills the integers, and returns the positions of the values that they do not stand for. */
  private static int[] scale(double[] values, double power, long[] integers) {
    BitSet exceptions = new BitSet();
    long previous = 0;
    for (int i = 0; i < integers.length; i++) {
      long scaled = (long) Math.rint(values[i] * power);
      if (restores(scaled, power, values[i])) {
        previous = scaled;
      } else {
        exceptions.set(i);
      }
      integers[i] = previous;
    }
    return Ints.of(exceptions);
  }

  private static boolean restores(long scaled, double power, double value) {
    return Double.doubleToRawLongBits((double) scaled / power) == Double.doubleToRawLongBits(value);
  }

  /** A digit costs a little over three bits a value, and an exception about 72. */
  private static int chooseExponent(double[] values, int count) {
    int samples = Math.min(count, SAMPLES);
    int best = BITS;
    int bestCost = samples * 48;
    for (int exponent = 0;
        exponent < POWERS.length && samples * 3 * exponent < bestCost;
        exponent++) {
      int cost = samples * 3 * exponent;
      for (int i = 0; i < samples; i++) {
        double value = values[i * (count / samples)];
        cost +=
            restores((long) Math.rint(value * POWERS[exponent]), POWERS[exponent], value) ? 0 : 72;
      }
      if (cost < bestCost) {
        best = exponent;
        bestCost = cost;
      }
    }
    return best;
  }

  static double[] read(ByteReader in, int count) {
    int exponent = in.readByte();
    long[] integers = IntegerCodec.read(in, count);
    double[] values = new double[count];
    if (exponent == BITS) {
      for (int i = 0; i < count; i++) {
        values[i] = Double.longBitsToDouble(integers[i]);
      }
      return values;
    }
    double power = POWERS[exponent];
    for (int i = 0; i < count; i++) {
      values[i] = (double) integers[i] / power;
    }
    int exceptions = in.readCount();
    long[] positions = IntegerCodec.read(in, exceptions);
    long[] bits = IntegerCodec.read(in, exceptions);
    for (int i = 0; i < exceptions; i++) {
      values[(int) positions[i]] = Double.longBitsToDouble(bits[i]);
    }
    return values;
  }
}
