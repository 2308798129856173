package io.lakegraph.aggregate;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import io.lakegraph.plan.AggregateCall;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The exact sum of decimals, or their average as a DOUBLE. */
final class DecimalSum extends Accumulator {
  private final AggregateCall call;
  private final boolean average;
  private @Nullable BigDecimal[] totals = {};
  private long[] rows = {};

  DecimalSum(AggregateCall call, boolean average) {
    super(1);
    this.call = call;
    this.average = average;
  }

  @Override
  void resize(int groups) {
    totals = Arrays.copyOf(totals, groups);
    rows = Arrays.copyOf(rows, groups);
  }

  /** Takes state too, which has the number of rows in a second vector. */
  @Override
  void addPresent(Vector[] inputs, int[] groups, int count) {
    for (int i = 0; i < count; i++) {
      BigDecimal value = (BigDecimal) requireNonNull(inputs[0].get(i));
      BigDecimal total = totals[groups[i]];
      totals[groups[i]] = total == null ? value : total.add(value);
      rows[groups[i]] += inputs.length == 1 ? 1 : longs(inputs[1])[i];
    }
  }

  @Override
  public Vector[] state(int from, int count) {
    Type type = Type.decimal(Type.MAX_DECIMAL_PRECISION, call.arguments().get(0).type().scale());
    return new Vector[] {
      Vector.of(type, Arrays.asList(totals).subList(from, from + count)),
      new LongVector(Type.BIGINT, Arrays.copyOfRange(rows, from, from + count), count, null)
    };
  }

  @Override
  public Vector result(int from, int count) {
    VectorBuilder result = new VectorBuilder(call.output().type(), count);
    for (int group = from; group < from + count; group++) {
      BigDecimal total = totals[group];
      if (total == null) {
        result.addNull();
      } else if (average) {
        result.add(total.divide(BigDecimal.valueOf(rows[group]), MathContext.DECIMAL128));
      } else if (total.precision() <= Type.MAX_DECIMAL_PRECISION) {
        result.add(total);
      } else {
        throw Accumulators.overflow(call, total.toPlainString());
      }
    }
    return result.build();
  }

  @Override
  int bytesPerGroup() {
    return 56;
  }
}
