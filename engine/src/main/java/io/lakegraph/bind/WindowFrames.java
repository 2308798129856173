package io.lakegraph.bind;

import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.plan.SortKey;
import io.lakegraph.plan.Window;
import io.lakegraph.sql.Expression;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out the ends of a window's frame. */
final class WindowFrames {
  private static final Map<String, Double> SECONDS_PER_UNIT =
      Map.of(
          "millisecond",
          0.001,
          "second",
          1.0,
          "minute",
          60.0,
          "hour",
          3_600.0,
          "day",
          86_400.0,
          "week",
          604_800.0);
  private static final double SECONDS_PER_DAY = 86_400;
  private static final double MICROS_PER_SECOND = 1e6;

  private WindowFrames() {}

  static Window.Frame bind(Context context, Expression.@Nullable Frame frame, List<SortKey> order) {
    if (frame == null) {
      return Window.Frame.DEFAULT;
    }
    Window.Unit unit = Window.Unit.valueOf(frame.unit().key().toUpperCase(Locale.ROOT));
    Type key =
        unit != Window.Unit.RANGE
            ? Type.BIGINT
            : order.size() == 1 ? order.get(0).symbol().type() : Type.NULL;
    double start = end(context, frame.start(), key);
    double end = end(context, frame.end(), key);
    if (start == Double.POSITIVE_INFINITY
        || end == Double.NEGATIVE_INFINITY
        || frame.start().sign() > frame.end().sign()) {
      throw Errors.invalid(frame.unit().at(), "this frame ends before it starts");
    }
    if (unit != Window.Unit.RANGE && (Math.rint(start) != start || Math.rint(end) != end)) {
      throw Errors.invalid(frame.unit().at(), unit + " are counted in whole numbers");
    }
    return new Window.Frame(unit, start, end);
  }

  private static double end(Context context, Expression.Bound bound, Type key) {
    Expression distance = bound.distance();
    if (distance == null) {
      return bound.sign() == 0 ? 0 : bound.sign() * Double.POSITIVE_INFINITY;
    }
    boolean isTemporal =
        key.kind() == Kind.DATE || key.kind() == Kind.TIME || key.kind() == Kind.TIMESTAMP;
    if (isTemporal && distance instanceof Expression.Interval interval) {
      Double unit = SECONDS_PER_UNIT.get(interval.unit());
      if (unit == null) {
        throw Errors.unsupported(
            interval.at(), "a frame of " + interval.unit() + "s", "Give it in days.");
      }
      double seconds = unit * amount(context, interval.amount());
      return bound.sign()
          * (key.kind() == Kind.DATE ? seconds / SECONDS_PER_DAY : seconds * MICROS_PER_SECOND);
    }
    if (!key.isNumeric()) {
      throw Errors.mismatch(
          distance.at(),
          "a RANGE with a distance needs one ORDER BY key: a number, or with an INTERVAL a date or time");
    }
    return bound.sign() * amount(context, distance);
  }

  private static double amount(Context context, Expression amount) {
    Object value =
        ExpressionBinder.constant(
                context, new Expression.Conversion(amount, Type.DOUBLE, false, amount.at()))
            .value();
    if (value instanceof Double number && number >= 0) {
      return number;
    }
    throw Errors.invalid(amount.at(), "a frame's distance cannot be " + value);
  }
}
