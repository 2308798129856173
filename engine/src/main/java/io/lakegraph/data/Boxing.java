package io.lakegraph.data;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Converts between the longs that a {@link LongVector} stores and their boxed values. */
public final class Boxing {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final int NANOS_PER_MICRO = 1_000;

  private Boxing() {}

  public static Object box(Type type, long stored) {
    return switch (type.kind()) {
      case BOOLEAN -> stored != 0;
      case DATE -> LocalDate.ofEpochDay(stored);
      case TIME -> LocalTime.ofNanoOfDay(stored * NANOS_PER_MICRO);
      case TIMESTAMP ->
          LocalDateTime.ofEpochSecond(
              Math.floorDiv(stored, MICROS_PER_SECOND),
              (int) Math.floorMod(stored, MICROS_PER_SECOND) * NANOS_PER_MICRO,
              ZoneOffset.UTC);
      default -> stored;
    };
  }

  public static long unbox(Object value) {
    if (value instanceof Number number) {
      return number.longValue();
    }
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    if (value instanceof LocalDate date) {
      return date.toEpochDay();
    }
    if (value instanceof LocalTime time) {
      return time.toNanoOfDay() / NANOS_PER_MICRO;
    }
    LocalDateTime timestamp = (LocalDateTime) value;
    return Math.multiplyExact(timestamp.toEpochSecond(ZoneOffset.UTC), MICROS_PER_SECOND)
        + unbox(timestamp.toLocalTime()) % MICROS_PER_SECOND;
  }
}
