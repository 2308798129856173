package io.lakegraph.connectors.hudi;

import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hudi.internal.schema.io.FileBasedInternalSchemaStorageManager;
import org.jspecify.annotations.Nullable;

/**
 * The schemas of a table with schema-on-read, where a column is its number: it may be renamed, and
 * one that is dropped and added again is another column.
 */
final class ColumnHistory {
  /** What a column is called in a file from before it was added. No column has this name. */
  private static final String ABSENT = "";

  private final Json current;
  private final TreeMap<Long, Json> versions = new TreeMap<>();

  private ColumnHistory(Json current, Json all) {
    this.current = current;
    for (Json version : all.get("schemas").items()) {
      versions.put(version.get("version_id").number(), version);
    }
    versions.put(current.get("version_id").number(), current);
  }

  /** Null for a table whose columns are matched by name. */
  static @Nullable ColumnHistory of(HudiTable table, Commit commit) {
    String current = commit.extra().get("latest_schema").text();
    if (current.isEmpty()) {
      return null;
    }
    return HudiTable.guarded(
        table.root(),
        () -> {
          String all =
              new FileBasedInternalSchemaStorageManager(table.client()).getHistorySchemaStr();
          return new ColumnHistory(Json.parse(current), Json.parse(all));
        });
  }

  Field asWrittenAt(String instant, Field column) {
    Map.Entry<Long, Json> version = versions.floorEntry(Long.parseLong(instant));
    return rename(column, current, (version == null ? versions.firstEntry() : version).getValue());
  }

  private static Field rename(Field field, Json recordNow, Json recordThen) {
    for (Json now : recordNow.get("fields").items()) {
      if (now.get("name").text().equals(field.name())) {
        for (Json then : recordThen.get("fields").items()) {
          if (then.get("id").number() == now.get("id").number()) {
            return new Field(
                then.get("name").text(), rename(field.type(), now.get("type"), then.get("type")));
          }
        }
        return new Field(ABSENT, field.type());
      }
    }
    return field;
  }

  private static Type rename(Type type, Json now, Json then) {
    return switch (type.kind()) {
      case ROW -> Type.row(type.fields().stream().map(field -> rename(field, now, then)).toList());
      case ARRAY -> Type.array(rename(type.element(), now.get("element"), then.get("element")));
      case MAP -> Type.map(type.key(), rename(type.element(), now.get("value"), then.get("value")));
      default -> type;
    };
  }
}
