package io.lakegraph.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegraph.data.Boxing;
import io.lakegraph.data.DateText;
import io.lakegraph.data.Decimals;
import io.lakegraph.data.Kind;
import io.lakegraph.data.NumberText;
import io.lakegraph.data.Type;
import io.lakegraph.data.ValueText;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts one boxed value. Each method gives null for a value that does not fit. */
final class ValueCasts {
  private ValueCasts() {}

  static @Nullable Object convert(Object value, Type from, Type to, Cast.Mode mode) {
    boolean mayCut = mode != Cast.Mode.ASSIGN;
    if (from.equals(to) || !from.graph().isEmpty()) {
      return value;
    }
    if (to.kind() == Kind.VARCHAR) {
      return value instanceof byte[] bytes ? decode(bytes) : ValueText.format(from, value);
    }
    if (value instanceof String text) {
      return fromText(text, to, mayCut);
    }
    if (value instanceof Boolean flag) {
      return fromNumber(flag ? 1L : 0L, Type.INT, to, mayCut);
    }
    if (value instanceof Number number) {
      return fromNumber(number, from, to, mayCut);
    }
    if (value instanceof LocalDate date) {
      return date.atStartOfDay();
    }
    if (value instanceof LocalDateTime timestamp) {
      return fromTimestamp(timestamp, to, mayCut);
    }
    return value instanceof Map<?, ?> map
        ? fromMap(map, from, to, mode)
        : fromList((List<?>) value, from, to, mode);
  }

  static LakegraphException misfit(Object value, Type from, Type to) {
    if (value instanceof String text) {
      return ValueText.invalid(to, text);
    }
    String hint = "Use a type that holds it, or TRY_CAST to get NULL.";
    if (value instanceof byte[]) {
      hint = "The bytes are not UTF-8; hex() and base64_encode() spell any bytes.";
    } else if (convert(value, from, to, Cast.Mode.EXPLICIT) != null) {
      hint = "Use a type that holds it, or CAST it to cut off the rest.";
    }
    return new LakegraphException(
        ErrorCode.INVALID_VALUE, ValueText.describe(from, value) + " does not fit " + to, hint);
  }

  private static @Nullable String decode(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    return Arrays.equals(text.getBytes(UTF_8), bytes) ? text : null;
  }

  private static @Nullable Object fromText(String text, Type to, boolean mayCut) {
    if (to.kind() == Kind.BINARY) {
      return text.getBytes(UTF_8);
    }
    Object value = ValueText.parseOrNull(to, text);
    if (value != null || !mayCut) {
      return value;
    }
    if (to.isInteger()) {
      BigDecimal number = NumberText.parseExact(text.strip());
      return number == null ? null : Decimals.toInteger(number, to, true);
    }
    if (to.kind() == Kind.DATE || to.kind() == Kind.TIME) {
      LocalDateTime timestamp = DateText.parseTimestamp(text.strip());
      return timestamp == null ? null : fromTimestamp(timestamp, to, true);
    }
    return null;
  }

  private static @Nullable Object fromNumber(Number number, Type from, Type to, boolean mayCut) {
    if (to.kind() == Kind.DOUBLE) {
      return number.doubleValue();
    }
    if (to.kind() == Kind.FLOAT) {
      double narrowed = number.floatValue();
      return Double.isInfinite(narrowed) && Double.isFinite(number.doubleValue()) ? null : narrowed;
    }
    if (to.kind() == Kind.TIMESTAMP) {
      return DateText.fromMillis(number.longValue());
    }
    BigDecimal exact = exact(number, from, to);
    if (exact == null) {
      return null;
    }
    if (to.kind() == Kind.BOOLEAN) {
      boolean isTrue = exact.signum() != 0;
      boolean fits = mayCut || !isTrue || exact.compareTo(BigDecimal.ONE) == 0;
      return fits ? isTrue : null;
    }
    return to.isInteger() ? Decimals.toInteger(exact, to, mayCut) : Decimals.fit(exact, to);
  }

  /** A DECIMAL takes the digits that a floating-point number prints, so 0.1 stays 0.1. */
  private static @Nullable BigDecimal exact(Number number, Type from, Type to) {
    if (number instanceof Double floating) {
      if (!Double.isFinite(floating)) {
        return null;
      }
      return to.isInteger()
          ? new BigDecimal(floating)
          : new BigDecimal(ValueText.format(from, floating));
    }
    return number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue());
  }

  private static @Nullable Object fromTimestamp(LocalDateTime timestamp, Type to, boolean mayCut) {
    if (to.kind() == Kind.DATE) {
      boolean fits = mayCut || timestamp.toLocalTime().equals(LocalTime.MIDNIGHT);
      return fits ? timestamp.toLocalDate() : null;
    }
    if (to.kind() == Kind.TIME) {
      return mayCut ? timestamp.toLocalTime() : null;
    }
    BigDecimal millis = BigDecimal.valueOf(Boxing.unbox(timestamp), 3);
    return Decimals.toInteger(mayCut ? millis.setScale(0, RoundingMode.FLOOR) : millis, to, false);
  }

  private static @Nullable Object fromList(List<?> list, Type from, Type to, Cast.Mode mode) {
    Object[] converted = new Object[list.size()];
    for (int i = 0; i < converted.length; i++) {
      int field = from.kind() == Kind.ROW ? i : 0;
      Object part = list.get(i);
      if (part != null) {
        Type partType = from.fields().get(field).type();
        converted[i] = convert(part, partType, to.fields().get(field).type(), mode);
        if (converted[i] == null) {
          return null;
        }
      }
    }
    return Arrays.asList(converted);
  }

  private static @Nullable Object fromMap(Map<?, ?> map, Type from, Type to, Cast.Mode mode) {
    Map<Object, @Nullable Object> converted = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      Object key = convert(entry.getKey(), from.key(), to.key(), mode);
      Object source = entry.getValue();
      Object value = source == null ? null : convert(source, from.element(), to.element(), mode);
      if (key == null || converted.containsKey(key) || (source != null && value == null)) {
        return null;
      }
      converted.put(key, value);
    }
    return converted;
  }
}
