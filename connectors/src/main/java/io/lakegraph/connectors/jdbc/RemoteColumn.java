package io.lakegraph.connectors.jdbc;

import io.lakegraph.data.Field;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column of a database table, and the type that its values have here.
 *
 * @param sql its name, quoted
 * @param typeName the database's name for its type, in lower case
 */
record RemoteColumn(Field field, String sql, int jdbcType, String typeName, Match match) {
  private static final int MICROSECOND_DIGITS = 6;
  private static final Type ANY_DECIMAL = Type.decimal(Type.MAX_DECIMAL_PRECISION, 18);
  private static final Set<String> PLAIN_TEXT =
      Set.of("varchar", "nvarchar", "varchar2", "nvarchar2", "character varying", "text");

  /** How far the database's comparisons keep every row that lakegraph's would. */
  enum Match {
    NONE,
    /** Collations order text in their own ways, but equal bytes are equal in all of them. */
    EQUALITY,
    ORDER,
    /** None, and the type was declared in place of one too wide, so values are rounded to it. */
    ROUNDED
  }

  private record Mapping(Type type, Match match) {}

  static RemoteColumn of(ResultSetMetaData described, int index, String sql, List<Field> declared)
      throws SQLException {
    String name = described.getColumnLabel(index);
    String typeName = described.getColumnTypeName(index).toLowerCase(Locale.ROOT);
    int jdbcType = jdbcType(described.getColumnType(index), typeName);
    Mapping mapping;
    if (jdbcType == Types.NUMERIC || jdbcType == Types.DECIMAL) {
      int position = Field.indexOf(declared, name);
      mapping =
          decimal(
              described.getPrecision(index),
              described.getScale(index),
              position < 0 ? null : declared.get(position).type());
    } else {
      mapping = mapping(described, index, jdbcType, typeName);
    }
    return new RemoteColumn(
        new Field(name, mapping.type()), sql, jdbcType, typeName, mapping.match());
  }

  /** PostgreSQL's driver reports these under the codes of types that they are not. */
  private static int jdbcType(int reported, String typeName) {
    return switch (typeName) {
      case "timestamptz" -> Types.TIMESTAMP_WITH_TIMEZONE;
      case "timetz" -> Types.TIME_WITH_TIMEZONE;
      case "money" -> reported == Types.DOUBLE ? Types.OTHER : reported;
      default -> reported;
    };
  }

  private static Mapping mapping(
      ResultSetMetaData described, int index, int jdbcType, String typeName) throws SQLException {
    Mapping asText = new Mapping(Type.VARCHAR, Match.NONE);
    boolean unsigned = typeName.contains("unsigned");
    return switch (jdbcType) {
      case Types.BOOLEAN, Types.BIT -> {
        if (typeName.startsWith("bool")) {
          yield new Mapping(Type.BOOLEAN, Match.EQUALITY);
        }
        yield described.getPrecision(index) > 1 ? asText : new Mapping(Type.BOOLEAN, Match.NONE);
      }
      case Types.TINYINT, Types.SMALLINT -> new Mapping(Type.INT, Match.ORDER);
      case Types.INTEGER -> new Mapping(unsigned ? Type.BIGINT : Type.INT, Match.ORDER);
      case Types.BIGINT -> new Mapping(unsigned ? Type.decimal(20, 0) : Type.BIGINT, Match.ORDER);
      case Types.REAL -> new Mapping(Type.FLOAT, Match.NONE);
      case Types.FLOAT -> new Mapping(Type.DOUBLE, Match.NONE);
      case Types.DOUBLE -> new Mapping(Type.DOUBLE, Match.ORDER);
      case Types.VARCHAR, Types.NVARCHAR ->
          PLAIN_TEXT.contains(typeName) ? new Mapping(Type.VARCHAR, Match.EQUALITY) : asText;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          new Mapping(Type.BINARY, Match.NONE);
      case Types.DATE -> new Mapping(Type.DATE, Match.ORDER);
      case Types.TIME -> new Mapping(Type.TIME, Match.NONE);
      case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE ->
          new Mapping(
              Type.TIMESTAMP,
              described.getScale(index) <= MICROSECOND_DIGITS ? Match.ORDER : Match.NONE);
      case Types.ARRAY -> new Mapping(arrayType(typeName), Match.NONE);
      default -> asText;
    };
  }

  private static Mapping decimal(int precision, int scale, @Nullable Type declared) {
    if (precision >= 1
        && precision <= Type.MAX_DECIMAL_PRECISION
        && scale >= 0
        && scale <= precision) {
      return new Mapping(Type.decimal(precision, scale), Match.ORDER);
    }
    boolean standsIn =
        declared != null
            && (declared.isFloating()
                || declared.kind() == Kind.DECIMAL
                || declared.kind() == Kind.VARCHAR);
    if (declared != null && standsIn) {
      return new Mapping(declared, Match.ROUNDED);
    }
    return new Mapping(ANY_DECIMAL, Match.NONE);
  }

  /** PostgreSQL's arrays of simple values; any other is read as text. */
  private static Type arrayType(String typeName) {
    return switch (typeName) {
      case "_bool" -> Type.array(Type.BOOLEAN);
      case "_int2", "_int4" -> Type.array(Type.INT);
      case "_int8" -> Type.array(Type.BIGINT);
      case "_float4" -> Type.array(Type.FLOAT);
      case "_float8" -> Type.array(Type.DOUBLE);
      case "_text", "_varchar" -> Type.array(Type.VARCHAR);
      default -> Type.VARCHAR;
    };
  }

  Type type() {
    return field.type();
  }
}
