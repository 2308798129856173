package io.lakegraph.connectors.file;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.data.Field;
import io.lakegraph.data.ValueOrder;
import io.lakegraph.data.ValueText;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Partition values as folder names, in the layout of Hive and Spark: {@code day=2024-03-01}. */
public final class Partitions {
  private static final String NULL_NAME = "__HIVE_DEFAULT_PARTITION__";
  private static final String ESCAPED = "\"#%'*/:=?\\{[]^|<>";
  private static final Pattern ESCAPE = Pattern.compile("%([0-7]\\p{XDigit})");

  private Partitions() {}

  static String folder(List<Field> columns, List<@Nullable Object> values) {
    StringJoiner path = new StringJoiner("/");
    for (int i = 0; i < columns.size(); i++) {
      Field column = columns.get(i);
      Object value = values.get(i);
      String spelled = value == null ? NULL_NAME : escape(ValueText.format(column.type(), value));
      path.add(escape(column.name()) + "=" + spelled);
    }
    return path.toString();
  }

  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char character = text.charAt(i);
      if (character < ' ' || ESCAPED.indexOf(character) >= 0 || text.equals(NULL_NAME)) {
        escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) character));
      } else {
        escaped.append(character);
      }
    }
    return escaped.toString();
  }

  public static String unescape(String name) {
    return ESCAPE
        .matcher(name)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
  }

  /** The values, as they are spelled, of a path such as {@code year=2024/month=3}. */
  public static Map<String, String> parse(String path) {
    Map<String, String> partition = new LinkedHashMap<>();
    for (String folder : path.split("/", 0)) {
      int equals = folder.indexOf('=');
      if (equals > 0) {
        partition.put(unescape(folder.substring(0, equals)), folder.substring(equals + 1));
      }
    }
    return partition;
  }

  /** The column's value for all rows of a partition. Errors name the place. */
  static @Nullable Object value(Map<String, String> partition, Object place, Field column) {
    for (Map.Entry<String, String> folder : partition.entrySet()) {
      if (folder.getKey().equalsIgnoreCase(column.name())) {
        try {
          String name = folder.getValue();
          return name.equals(NULL_NAME) ? null : ValueText.parse(column.type(), unescape(name));
        } catch (LakegraphException e) {
          throw e.in(place + ": partition column '" + column.name() + "'");
        }
      }
    }
    throw new LakegraphException(
        ErrorCode.BAD_DATA,
        place + " is in no folder named " + column.name() + "=<value>",
        "Move the file into its partition, or take the column out of PARTITIONED BY.");
  }

  /** Whether a partition with this value can hold a row that the filter wants. */
  static boolean admits(ColumnFilter filter, @Nullable Object value) {
    if (value == null) {
      return filter.test() == ColumnFilter.Test.IS_NULL;
    }
    IntStream order = filter.values().stream().mapToInt(other -> ValueOrder.compare(value, other));
    return switch (filter.test()) {
      case IS_NULL -> false;
      case IS_NOT_NULL -> true;
      case IN -> order.anyMatch(sign -> sign == 0);
      case LESS -> order.anyMatch(sign -> sign < 0);
      case LESS_OR_EQUAL -> order.anyMatch(sign -> sign <= 0);
      case GREATER -> order.anyMatch(sign -> sign > 0);
      case GREATER_OR_EQUAL -> order.anyMatch(sign -> sign >= 0);
    };
  }
}
