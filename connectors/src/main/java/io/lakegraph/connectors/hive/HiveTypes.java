package io.lakegraph.connectors.hive;

import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads Hive's spelling of a type, such as {@code map<string,array<decimal(9,2)>>}. */
final class HiveTypes {
  private HiveTypes() {}

  /** Null for a type that lakegraph has no match for. */
  static @Nullable Type parse(String spelling) {
    String text = spelling.strip();
    int open = 0;
    while (open < text.length() && "<(".indexOf(text.charAt(open)) < 0) {
      open++;
    }
    List<String> arguments =
        open + 1 < text.length() ? split(text.substring(open + 1, text.length() - 1)) : List.of();
    return switch (text.substring(0, open).strip().toLowerCase(Locale.ROOT)) {
      case "boolean" -> Type.BOOLEAN;
      case "tinyint", "smallint", "int", "integer" -> Type.INT;
      case "bigint" -> Type.BIGINT;
      case "float" -> Type.FLOAT;
      case "double", "double precision" -> Type.DOUBLE;
      case "string", "varchar", "char" -> Type.VARCHAR;
      case "binary" -> Type.BINARY;
      case "date" -> Type.DATE;
      case "timestamp" -> Type.TIMESTAMP;
      case "decimal", "numeric" -> decimal(arguments);
      case "array" -> {
        Type element = arguments.size() == 1 ? parse(arguments.get(0)) : null;
        yield element == null ? null : Type.array(element);
      }
      case "map" -> map(arguments);
      case "struct" -> struct(arguments);
      default -> null;
    };
  }

  private static @Nullable Type decimal(List<String> arguments) {
    if (!arguments.stream().allMatch(argument -> argument.matches("\\d{1,2}"))) {
      return null;
    }
    int precision = arguments.isEmpty() ? 10 : Integer.parseInt(arguments.get(0));
    int scale = arguments.size() < 2 ? 0 : Integer.parseInt(arguments.get(1));
    return precision <= Type.MAX_DECIMAL_PRECISION && scale <= precision
        ? Type.decimal(precision, scale)
        : null;
  }

  private static @Nullable Type map(List<String> arguments) {
    if (arguments.size() != 2) {
      return null;
    }
    Type key = parse(arguments.get(0));
    Type value = parse(arguments.get(1));
    return key == null || value == null ? null : Type.map(key, value);
  }

  private static @Nullable Type struct(List<String> arguments) {
    List<Field> fields = new ArrayList<>();
    for (String argument : arguments) {
      int colon = argument.indexOf(':');
      Type type = colon < 0 ? null : parse(argument.substring(colon + 1));
      if (type == null) {
        return null;
      }
      fields.add(new Field(argument.substring(0, colon).replace("`", "").strip(), type));
    }
    return fields.isEmpty() ? null : Type.row(fields);
  }

  /** At the commas that are inside no brackets. */
  private static List<String> split(String list) {
    List<String> items = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int at = 0; at < list.length(); at++) {
      char character = list.charAt(at);
      if (character == '<' || character == '(') {
        depth++;
      } else if (character == '>' || character == ')') {
        depth--;
      } else if (character == ',' && depth == 0) {
        items.add(list.substring(start, at).strip());
        start = at + 1;
      }
    }
    items.add(list.substring(start).strip());
    return items;
  }
}
