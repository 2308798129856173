package io.lakegraph.function;

import io.lakegraph.data.DateText;
import io.lakegraph.data.Type;
import io.lakegraph.data.ValueText;
import io.lakegraph.error.LakegraphException;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The units and fields of dates and times, from the shortest up; the last five are only fields. */
enum DateUnit {
  MICROSECOND,
  MILLISECOND,
  SECOND,
  MINUTE,
  HOUR,
  DAY,
  WEEK,
  MONTH,
  QUARTER,
  YEAR,
  DOW,
  ISODOW,
  DOY,
  ISOYEAR,
  EPOCH;

  static @Nullable DateUnit find(String written) {
    String name = written.strip().toUpperCase(Locale.ROOT).replace("SQL_TSI_", "");
    String spelt =
        switch (name) {
          case "YYYY" -> "YEAR";
          case "MM", "MON" -> "MONTH";
          case "DD" -> "DAY";
          case "HH" -> "HOUR";
          case "MI" -> "MINUTE";
          case "SS" -> "SECOND";
          case "DAYOFWEEK" -> "DOW";
          case "DAYOFYEAR" -> "DOY";
          default -> name.endsWith("S") ? name.substring(0, name.length() - 1) : name;
        };
    for (DateUnit unit : values()) {
      if (unit.name().equals(spelt)) {
        return unit;
      }
    }
    return null;
  }

  /** Any unit or field. */
  static DateUnit field(String written) {
    return named(written, EPOCH);
  }

  /** A unit that measures a length of time. */
  static DateUnit length(String written) {
    return named(written, YEAR);
  }

  private static DateUnit named(String written, DateUnit last) {
    DateUnit unit = find(written);
    if (unit == null || unit.compareTo(last) > 0) {
      List<String> known = new ArrayList<>();
      for (DateUnit allowed : EnumSet.range(MICROSECOND, last)) {
        known.add(allowed.name().toLowerCase(Locale.ROOT));
      }
      throw LakegraphException.unknown("unit of time", written, known);
    }
    return unit;
  }

  boolean isWithinDay() {
    return compareTo(DAY) < 0;
  }

  TemporalUnit temporalUnit() {
    return switch (this) {
      case MICROSECOND -> ChronoUnit.MICROS;
      case MILLISECOND -> ChronoUnit.MILLIS;
      case QUARTER -> IsoFields.QUARTER_YEARS;
      default -> ChronoUnit.valueOf(name() + "S");
    };
  }

  long extract(LocalDateTime time) {
    return switch (this) {
      case MICROSECOND -> time.getSecond() * 1_000_000L + time.getNano() / 1_000;
      case MILLISECOND -> MICROSECOND.extract(time) / 1_000;
      case SECOND -> time.getSecond();
      case MINUTE -> time.getMinute();
      case HOUR -> time.getHour();
      case DAY -> time.getDayOfMonth();
      case WEEK -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case MONTH -> time.getMonthValue();
      case QUARTER -> (time.getMonthValue() + 2) / 3;
      case YEAR -> time.getYear();
      case DOW -> time.getDayOfWeek().getValue() % 7;
      case ISODOW -> time.getDayOfWeek().getValue();
      case DOY -> time.getDayOfYear();
      case ISOYEAR -> time.get(IsoFields.WEEK_BASED_YEAR);
      case EPOCH -> time.toEpochSecond(ZoneOffset.UTC);
    };
  }

  LocalDateTime truncate(LocalDateTime time) {
    LocalDate date = time.toLocalDate();
    return switch (this) {
      case WEEK -> date.with(DayOfWeek.MONDAY).atStartOfDay();
      case MONTH -> date.withDayOfMonth(1).atStartOfDay();
      case QUARTER -> date.with(IsoFields.DAY_OF_QUARTER, 1).atStartOfDay();
      case YEAR -> date.withDayOfYear(1).atStartOfDay();
      default -> time.truncatedTo(temporalUnit());
    };
  }

  LocalDateTime add(LocalDateTime time, long amount) {
    try {
      LocalDateTime moved = time.plus(amount, temporalUnit());
      if (DateText.isInRange(moved.getYear())) {
        return moved;
      }
      throw overflow(time, amount);
    } catch (DateTimeException | ArithmeticException farOut) {
      throw overflow(time, amount);
    }
  }

  private LakegraphException overflow(LocalDateTime time, long amount) {
    String start = ValueText.format(Type.TIMESTAMP, time);
    return Failures.overflow(start + " + " + amount + " " + this, Type.TIMESTAMP);
  }
}
