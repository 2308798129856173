package io.lakegraph.function;

import io.lakegraph.data.Boxing;
import io.lakegraph.data.Type;
import io.lakegraph.data.ValueText;
import io.lakegraph.expr.Cast;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Literal;
import io.lakegraph.function.Builtin.Nature;
import java.time.LocalDateTime;

/** Dates to and from text in a pattern, and to and from epoch time, which is counted in UTC. */
final class DateFormatFunctions {
  private static final Type TEXT = Type.VARCHAR;
  private static final String SECONDS = "yyyy-MM-dd HH:mm:ss";
  private static final long MILLIS_PER_SECOND = 1_000;

  private DateFormatFunctions() {}

  static Expr resolve(Invocation call) {
    return switch (call.name()) {
      case "date_format" -> format(call.takes(1, 3));
      case "from_unixtime" -> fromEpoch(call, MILLIS_PER_SECOND, SECONDS);
      case "from_unixtime_millis" -> fromEpoch(call, 1, SECONDS + ".SSS");
      case "unix_timestamp" -> toEpoch(call, MILLIS_PER_SECOND);
      case "unix_timestamp_millis" -> toEpoch(call, 1);
      case "to_timestamp" -> readable(call).gives(Type.TIMESTAMP, DateFormatFunctions::read);
      case "to_date" -> readable(call).gives(Type.DATE, row -> read(row).toLocalDate());
      case "isdate" ->
          call.takes(1, TEXT, TEXT).count() == 1
              ? Functions.call("isdate", call.argument(0), Literal.of(SECONDS))
              : call.gives(Type.BOOLEAN, Nature.READS_NULLS, DateFormatFunctions::isDate);
      default -> throw call.unlisted();
    };
  }

  /** A date, or text and the pattern to read it by. */
  private static Invocation readable(Invocation call) {
    return call.takes(1, 2).count() == 2 ? call.takes(TEXT, TEXT) : DateFunctions.dated(call, 0);
  }

  private static LocalDateTime read(Row row) {
    if (row.count() == 1) {
      return DateFunctions.read(row, 0);
    }
    LocalDateTime parsed = pattern(row).parse(row.text(0));
    if (parsed == null) {
      throw Failures.invalid(
          ValueText.quote(row.text(0)) + " is not a date like " + ValueText.quote(row.text(1)),
          "isdate(text, pattern) tells which rows are.");
    }
    return parsed;
  }

  private static DatePattern pattern(Row row) {
    return row.compiled(1, DatePattern::new);
  }

  private static boolean isDate(Row row) {
    return !row.isNull(0) && !row.isNull(1) && pattern(row).parse(row.text(0)) != null;
  }

  private static Expr format(Invocation call) {
    if (call.count() == 1) {
      return Functions.call("date_format", call.argument(0), Literal.of(SECONDS));
    }
    if (call.count() == 3) {
      Expr parsed = Functions.call("to_timestamp", call.arguments().subList(0, 2));
      return Functions.call("date_format", parsed, call.argument(2));
    }
    return DateFunctions.dated(call, 0)
        .convert(1, TEXT)
        .gives(TEXT, row -> pattern(row).format(DateFunctions.read(row, 0)));
  }

  private static Expr fromEpoch(Invocation call, long millisPerUnit, String defaultPattern) {
    call.takes(1, Type.BIGINT, TEXT);
    Expr millis = Functions.call("*", call.argument(0), Literal.of(millisPerUnit));
    return Functions.call(
        "date_format",
        Cast.explicit(millis, Type.TIMESTAMP),
        call.count() == 2 ? call.argument(1) : Literal.of(defaultPattern));
  }

  private static Expr toEpoch(Invocation call, long millisPerUnit) {
    if (call.count() == 0) {
      return call.gives(
          Type.BIGINT, Nature.VOLATILE, row -> System.currentTimeMillis() / millisPerUnit);
    }
    return readable(call)
        .gives(Type.BIGINT, row -> Math.floorDiv(Boxing.unbox(read(row)), 1_000 * millisPerUnit));
  }
}
