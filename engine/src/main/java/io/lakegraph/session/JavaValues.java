package io.lakegraph.session;

import io.lakegraph.data.Field;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Cast;
import io.lakegraph.expr.Casts;
import io.lakegraph.expr.Evaluator;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Literal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the objects that a program passes as values. */
final class JavaValues {
  private JavaValues() {}

  static Literal literal(@Nullable Object value) {
    if (value == null) {
      return Literal.NULL;
    }
    if (value instanceof BigDecimal || value instanceof BigInteger) {
      return decimal(new BigDecimal(value.toString()));
    }
    if (value instanceof Double || value instanceof Float) {
      return new Literal(
          ((Number) value).doubleValue(), value instanceof Float ? Type.FLOAT : Type.DOUBLE);
    }
    if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      return new Literal(
          ((Number) value).longValue(), value instanceof Long ? Type.BIGINT : Type.INT);
    }
    if (value instanceof Instant instant) {
      return literal(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
    }
    if (value instanceof Collection<?> elements) {
      return array(
          Casts.unify(
              elements.isEmpty()
                  ? List.of(Literal.NULL)
                  : elements.stream().<Expr>map(JavaValues::literal).toList()),
          elements.size());
    }
    return new Literal(value instanceof byte[] bytes ? bytes.clone() : value, typeOf(value));
  }

  /** The value, boxed for a column; it is an error if it does not fit. */
  static @Nullable Object stored(@Nullable Object value, Field column) {
    Literal given = literal(value);
    boolean fits =
        given.type().equals(column.type())
            || (given.type().kind() == Kind.INT && column.type().kind() == Kind.BIGINT);
    return fits
        ? given.value()
        : Evaluator.constant(Casts.cast(given, column.type(), Cast.Mode.ASSIGN, column.name()));
  }

  private static Literal decimal(BigDecimal value) {
    int scale = Math.max(0, value.scale());
    long digits = Math.max((long) value.precision() - value.scale(), 0) + scale;
    if (digits > Type.MAX_DECIMAL_PRECISION) {
      throw new LakegraphException(
          ErrorCode.OVERFLOW, value + " has more than " + Type.MAX_DECIMAL_PRECISION + " digits");
    }
    return new Literal(
        value.setScale(scale, RoundingMode.UNNECESSARY), Type.decimal((int) digits, scale));
  }

  private static Literal array(List<Expr> elements, int count) {
    List<@Nullable Object> values = new ArrayList<>();
    elements.subList(0, count).forEach(element -> values.add(Evaluator.constant(element)));
    return new Literal(values, Type.array(elements.get(0).type()));
  }

  private static Type typeOf(Object value) {
    Type type =
        Map.of(
                String.class,
                Type.VARCHAR,
                Boolean.class,
                Type.BOOLEAN,
                byte[].class,
                Type.BINARY,
                LocalDate.class,
                Type.DATE,
                LocalTime.class,
                Type.TIME,
                LocalDateTime.class,
                Type.TIMESTAMP)
            .get(value.getClass());
    if (type == null) {
      throw new LakegraphException(
          ErrorCode.TYPE_MISMATCH,
          "a " + value.getClass().getName() + " cannot be passed as a value",
          "Pass a number, String, Boolean, byte[], java.time value or Collection.");
    }
    return type;
  }
}
