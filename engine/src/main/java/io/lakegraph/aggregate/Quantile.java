package io.lakegraph.aggregate;

import static java.util.Objects.requireNonNull;

import io.lakegraph.expr.Evaluator;
import io.lakegraph.plan.AggregateCall;
import java.util.function.IntToDoubleFunction;

/**
 * A point in an ordered list of n numbers, between two neighbours if need be.
 *
 * @param exclusive whether the point is at {@code fraction * (n + 1)} counting from 1, as in
 *     GeaFlow's {@code percentile}, or at {@code fraction * (n - 1)} counting from 0, as in SQL
 */
public record Quantile(double fraction, boolean exclusive) {
  public static boolean isComputedBy(AggregateCall call) {
    return call.function().equals("median") || call.function().startsWith("percentile");
  }

  public static Quantile of(AggregateCall call) {
    if (call.function().equals("median")) {
      return new Quantile(0.5, false);
    }
    double point = (Double) requireNonNull(Evaluator.constant(call.arguments().get(1)));
    boolean percent = call.function().equals("percentile");
    return new Quantile(percent ? point / 100 : point, percent);
  }

  /** Takes at least one number, as a function from a place in their order to the number there. */
  public double among(int count, IntToDoubleFunction ordered) {
    double point = exclusive ? fraction * (count + 1) - 1 : fraction * (count - 1);
    point = Math.max(0, Math.min(count - 1, point));
    int below = (int) point;
    double low = ordered.applyAsDouble(below);
    if (point == below) {
      return low;
    }
    double high = ordered.applyAsDouble(below + 1);
    double share = point - below;
    return Double.isFinite(high - low)
        ? low + share * (high - low)
        : (1 - share) * low + share * high;
  }
}
