package io.lakegraph.connectors.hudi;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import java.util.List;
import java.util.Objects;
import org.apache.hudi.keygen.KeyGenerator;

/**
 * Gives rows their record keys: the stored ones or, without meta fields, ones made as Hudi does.
 */
final class RecordKeys {
  private final List<String> columns;
  private final boolean stored;

  RecordKeys(HudiTable table, TableSchema schema) {
    stored = table.config().populateMetaFields();
    columns =
        stored
            ? List.of(TableSchema.RECORD_KEY)
            : List.of(table.config().getRecordKeyFields().orElse(new String[0]));
    if (columns.isEmpty()) {
      throw HudiTable.unsupported("log files with neither meta fields nor key fields");
    }
    for (String column : columns) {
      Type type = schema.require(column).type();
      if (!type.isInteger() && type.kind() != Kind.VARCHAR) {
        throw HudiTable.unsupported("log files without meta fields and a key of type " + type);
      }
    }
  }

  List<String> columns() {
    return columns;
  }

  /** The keys of rows whose key columns start at the given position. */
  Vector of(Batch rows, int first) {
    if (stored) {
      return rows.column(first);
    }
    String[] names = columns.toArray(String[]::new);
    VectorBuilder keys = new VectorBuilder(Type.VARCHAR, rows.size());
    for (int i = 0; i < rows.size(); i++) {
      int row = i;
      keys.add(
          KeyGenerator.constructRecordKey(
              names, (name, part) -> Objects.toString(rows.column(first + part).get(row), null)));
    }
    return keys.build();
  }

  /** A key from a delete block. Key generators differ on whether a lone field's name is in it. */
  String normalized(String key) {
    if (stored || columns.size() > 1) {
      return key;
    }
    String prefix = columns.get(0) + ":";
    return key.startsWith(prefix) ? key : prefix + key;
  }
}
