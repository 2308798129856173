package io.lakegraph.sql;

import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.error.LakegraphException;
import java.util.List;
import java.util.function.Function;

/** Parses the names of types. */
final class TypeParser {
  private static final List<String> NAMES =
      List.of(
          "BOOLEAN",
          "INT",
          "BIGINT",
          "FLOAT",
          "DOUBLE",
          "DECIMAL",
          "VARCHAR",
          "STRING",
          "BINARY",
          "DATE",
          "TIME",
          "TIMESTAMP",
          "ARRAY",
          "MAP",
          "ROW");

  /** The scale of a DECIMAL that states neither precision nor scale. */
  private static final int DEFAULT_SCALE = 18;

  private TypeParser() {}

  static Type type(Tokens in) {
    Type type = in.nested(TypeParser::base);
    while (in.accept("ARRAY") || in.accept("[", "]")) {
      in.lengthenChain();
      type = Type.array(type);
    }
    return type;
  }

  private static Type base(Tokens in) {
    if (in.peek().sort() != Token.Sort.WORD) {
      throw in.expected("a type");
    }
    Name name = in.anyName();
    return switch (name.key()) {
      case "boolean", "bool" -> Type.BOOLEAN;
      case "int", "integer", "smallint", "tinyint", "short", "byte" -> Type.INT;
      case "bigint", "long" -> Type.BIGINT;
      case "float", "real" -> Type.FLOAT;
      case "double" -> {
        in.accept("PRECISION");
        yield Type.DOUBLE;
      }
      case "decimal", "numeric", "dec" -> decimal(in);
      case "varchar", "string", "char", "character", "text" -> ignoringLength(in, Type.VARCHAR);
      case "binary", "varbinary", "bytes", "blob" -> ignoringLength(in, Type.BINARY);
      case "date" -> Type.DATE;
      case "time" -> ignoringLength(in, Type.TIME);
      case "timestamp", "datetime", "timestamp_ntz" -> ignoringLength(in, Type.TIMESTAMP);
      case "array" -> Type.array(enclosed(in, TypeParser::type));
      case "map" -> enclosed(in, TypeParser::map);
      case "row", "struct" -> Type.row(enclosed(in, inside -> inside.commaList(TypeParser::field)));
      default -> throw LakegraphException.unknown("type", name.text(), NAMES).at(name.at());
    };
  }

  private static Type ignoringLength(Tokens in, Type type) {
    in.accept("VARYING");
    if (in.accept("(")) {
      in.wholeNumber(Integer.MAX_VALUE);
      in.expect(")");
    }
    return type;
  }

  private static Type decimal(Tokens in) {
    if (!in.accept("(")) {
      return Type.decimal(Type.MAX_DECIMAL_PRECISION, DEFAULT_SCALE);
    }
    int precision = (int) in.wholeNumber(Type.MAX_DECIMAL_PRECISION);
    int scale = in.accept(",") ? (int) in.wholeNumber(precision) : 0;
    in.expect(")");
    return Type.decimal(precision, scale);
  }

  private static Type map(Tokens in) {
    Type key = type(in);
    in.expect(",");
    return Type.map(key, type(in));
  }

  private static Field field(Tokens in) {
    String name = in.anyName().text();
    in.accept(":");
    return new Field(name, type(in));
  }

  private static <T> T enclosed(Tokens in, Function<Tokens, T> parser) {
    String closer = in.expectAny("<", "(").equals("<") ? ">" : ")";
    T parsed = parser.apply(in);
    in.expect(closer);
    return parsed;
  }
}
