package io.lakegraph.function;

import io.lakegraph.data.DateText;
import io.lakegraph.data.ValueText;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A pattern such as yyyy-MM-dd, with the letters of Joda-Time, which GeaFlow uses. */
final class DatePattern {
  private static final Pattern TOKEN = Pattern.compile("(?s)(?:'[^']*')++|([a-zA-Z])\\1*+|.");
  private static final int MOST_DIGITS = 10;

  private final DateTimeFormatter formatter;

  DatePattern(String pattern) {
    DateTimeFormatterBuilder builder =
        new DateTimeFormatterBuilder().parseCaseInsensitive().parseLenient();
    try {
      Matcher token = TOKEN.matcher(pattern);
      while (token.find()) {
        append(builder, token.group());
      }
    } catch (IllegalArgumentException e) {
      throw Failures.invalid(
          ValueText.quote(pattern) + " is not a date pattern (" + e.getMessage() + ")",
          "Write one like yyyy-MM-dd HH:mm:ss.SSS, with other letters and any % in single quotes.");
    }
    formatter = builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
  }

  private static void append(DateTimeFormatterBuilder builder, String token) {
    int width = token.length();
    switch (token.charAt(0)) {
      case 'y', 'Y' -> builder.appendPattern("u".repeat(width));
      case 'x' -> appendNumber(builder, IsoFields.WEEK_BASED_YEAR, width);
      case 'w' -> appendNumber(builder, IsoFields.WEEK_OF_WEEK_BASED_YEAR, width);
      case 'e' -> appendNumber(builder, ChronoField.DAY_OF_WEEK, width);
      case 'Z' ->
          builder.appendOffset(width == 1 ? "+HHMM" : "+HH:MM", width == 1 ? "+0000" : "+00:00");
      case '[', ']', '{', '}', '#' -> builder.appendLiteral(token);
      case '%' -> throw new IllegalArgumentException("% codes are not used");
      default -> builder.appendPattern(token);
    }
  }

  private static void appendNumber(
      DateTimeFormatterBuilder builder, TemporalField field, int width) {
    builder.appendValue(field, width, MOST_DIGITS, SignStyle.NORMAL);
  }

  String format(LocalDateTime timestamp) {
    return formatter.format(timestamp.atZone(ZoneId.of("UTC")));
  }

  /** Null if the text does not match. What the pattern leaves out comes from 1970-01-01 00:00. */
  @Nullable LocalDateTime parse(String text) {
    try {
      TemporalAccessor parsed = formatter.parse(text);
      LocalDateTime timestamp = LocalDateTime.of(date(parsed), time(parsed));
      ZoneId zone = parsed.query(TemporalQueries.zone());
      if (zone != null) {
        timestamp = LocalDateTime.ofInstant(timestamp.atZone(zone).toInstant(), ZoneOffset.UTC);
      }
      return DateText.isInRange(timestamp.getYear()) ? timestamp : null;
    } catch (DateTimeException mismatch) {
      return null;
    }
  }

  private static LocalDate date(TemporalAccessor parsed) {
    return LocalDate.of(
        field(parsed, ChronoField.YEAR, LocalDate.EPOCH.getYear()),
        field(parsed, ChronoField.MONTH_OF_YEAR, 1),
        field(parsed, ChronoField.DAY_OF_MONTH, 1));
  }

  private static LocalTime time(TemporalAccessor parsed) {
    return LocalTime.of(
        field(parsed, ChronoField.HOUR_OF_DAY, field(parsed, ChronoField.HOUR_OF_AMPM, 0)),
        field(parsed, ChronoField.MINUTE_OF_HOUR, 0),
        field(parsed, ChronoField.SECOND_OF_MINUTE, 0),
        field(parsed, ChronoField.NANO_OF_SECOND, 0));
  }

  private static int field(TemporalAccessor parsed, ChronoField field, int ifAbsent) {
    return parsed.isSupported(field) ? parsed.get(field) : ifAbsent;
  }
}
