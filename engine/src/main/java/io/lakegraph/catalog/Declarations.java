package io.lakegraph.catalog;

import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.sql.Name;
import io.lakegraph.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Checks on the lists of columns and options that statements declare. */
public final class Declarations {
  private Declarations() {}

  public static void addColumn(List<Field> columns, Name name, Type type) {
    if (Field.indexOf(columns, name.text()) >= 0) {
      throw new LakegraphException(
              ErrorCode.ALREADY_EXISTS, "the column '" + name + "' is declared twice")
          .at(name.at());
    }
    columns.add(new Field(name.text(), type));
  }

  /** Where the named column is among the columns; it is an error if it is not. */
  public static int position(List<Field> columns, Name name) {
    int position = Field.indexOf(columns, name.text());
    if (position < 0) {
      throw LakegraphException.unknown("column", name.text(), Field.names(columns)).at(name.at());
    }
    return position;
  }

  public static Map<String, String> asMap(List<Statement.Setting> settings) {
    Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Statement.Setting setting : settings) {
      String earlier = values.put(setting.key().text(), setting.value());
      if (earlier != null && !earlier.equals(setting.value())) {
        throw new LakegraphException(
                ErrorCode.INVALID_OPTION, "the option '" + setting.key() + "' is given two values")
            .at(setting.key().at());
      }
    }
    return values;
  }
}
