package io.lakegraph.connectors.jdbc;

import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.data.ValueText;
import io.lakegraph.data.VectorBuilder;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves values between a driver and vectors. No value passes through the JVM's time zone. */
final class JdbcValues {
  /** Drivers give infinity as the last or first date that Java has, far beyond this. */
  private static final int LAST_YEAR = 290_000;

  private JdbcValues() {}

  static void read(ResultSet row, int index, RemoteColumn column, VectorBuilder out)
      throws SQLException {
    Type type = column.type();
    if (type.isInteger()) {
      long value = row.getLong(index);
      if (row.wasNull()) {
        out.addNull();
      } else {
        out.addLong(value);
      }
    } else if (type.isFloating()) {
      double value = type.kind() == Kind.FLOAT ? row.getFloat(index) : row.getDouble(index);
      if (row.wasNull()) {
        out.addNull();
      } else {
        out.addDouble(value);
      }
    } else {
      out.add(boxed(row, index, column));
    }
  }

  private static @Nullable Object boxed(ResultSet row, int index, RemoteColumn column)
      throws SQLException {
    return switch (column.type().kind()) {
      case BOOLEAN -> {
        boolean value = row.getBoolean(index);
        yield row.wasNull() ? null : value;
      }
      case DECIMAL -> decimal(row.getBigDecimal(index), column);
      case BINARY -> row.getBytes(index);
      case DATE -> {
        LocalDate date = row.getObject(index, LocalDate.class);
        yield date == null ? null : finite(date, date.getYear(), column);
      }
      case TIME -> row.getObject(index, LocalTime.class);
      case TIMESTAMP -> timestamp(row, index, column);
      case ARRAY -> array(row.getArray(index), column);
      default -> row.getString(index);
    };
  }

  private static @Nullable Object timestamp(ResultSet row, int index, RemoteColumn column)
      throws SQLException {
    if (column.jdbcType() == Types.TIMESTAMP) {
      LocalDateTime time = row.getObject(index, LocalDateTime.class);
      return time == null ? null : finite(time, time.getYear(), column);
    }
    OffsetDateTime time = row.getObject(index, OffsetDateTime.class);
    return time == null
        ? null
        : finite(time, time.getYear(), column)
            .withOffsetSameInstant(ZoneOffset.UTC)
            .toLocalDateTime();
  }

  private static <T> T finite(T value, int year, RemoteColumn column) {
    if (Math.abs(year) > LAST_YEAR) {
      throw misfit("infinity, or a year beyond " + LAST_YEAR + ",", column)
          .withHint("Read a view that replaces such values.");
    }
    return value;
  }

  private static @Nullable BigDecimal decimal(@Nullable BigDecimal value, RemoteColumn column) {
    if (value == null) {
      return null;
    }
    BigDecimal scaled = value.setScale(column.type().scale(), RoundingMode.HALF_UP);
    if (scaled.precision() > column.type().precision()
        || (column.match() != RemoteColumn.Match.ROUNDED && scaled.compareTo(value) != 0)) {
      throw misfit(ValueText.abbreviate(value.toString()), column)
          .withHint("Declare the column as another DECIMAL, as DOUBLE or as VARCHAR.");
    }
    return scaled;
  }

  private static @Nullable Object array(java.sql.@Nullable Array array, RemoteColumn column)
      throws SQLException {
    if (array == null) {
      return null;
    }
    List<@Nullable Object> items = new ArrayList<>();
    for (Object item : (Object[]) array.getArray()) {
      if (item instanceof Object[]) {
        throw misfit("an array of arrays", column);
      } else if (item instanceof Float number) {
        items.add(number.doubleValue());
      } else if (item instanceof Integer || item instanceof Short) {
        items.add(((Number) item).longValue());
      } else {
        items.add(item);
      }
    }
    return items;
  }

  private static LakegraphException misfit(String value, RemoteColumn column) {
    return new LakegraphException(
        ErrorCode.BAD_DATA,
        value + " in column " + column.sql() + " does not fit " + column.type());
  }

  /** Sets a parameter to a value that is boxed in the column's type. */
  static void bind(
      PreparedStatement statement, int index, RemoteColumn column, @Nullable Object value)
      throws SQLException {
    if (value == null) {
      boolean asText = column.type().kind() == Kind.VARCHAR || column.typeName().equals("bit");
      statement.setNull(index, asText ? Types.VARCHAR : column.jdbcType());
    } else if (value instanceof LocalDateTime time && column.jdbcType() != Types.TIMESTAMP) {
      statement.setObject(index, time.atOffset(ZoneOffset.UTC));
    } else if (value instanceof List<?> items) {
      String elementType = column.typeName().substring(1);
      statement.setArray(
          index, statement.getConnection().createArrayOf(elementType, items.toArray()));
    } else if (value instanceof Boolean flag && column.typeName().equals("bit")) {
      statement.setString(index, flag ? "1" : "0");
    } else {
      statement.setObject(index, value);
    }
  }
}
