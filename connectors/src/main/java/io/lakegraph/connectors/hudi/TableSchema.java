package io.lakegraph.connectors.hudi;

import io.lakegraph.data.Field;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.jspecify.annotations.Nullable;

/** A snapshot's columns, and the names that they had when each file was written. */
final class TableSchema {
  static final String COMMIT_TIME = HoodieRecord.COMMIT_TIME_METADATA_FIELD;
  static final String RECORD_KEY = HoodieRecord.RECORD_KEY_METADATA_FIELD;
  static final String OPERATION = HoodieRecord.OPERATION_METADATA_FIELD;

  private static final List<String> META_COLUMNS =
      List.of(
          COMMIT_TIME,
          HoodieRecord.COMMIT_SEQNO_METADATA_FIELD,
          RECORD_KEY,
          HoodieRecord.PARTITION_PATH_METADATA_FIELD,
          HoodieRecord.FILENAME_METADATA_FIELD,
          OPERATION);

  private final String avro;
  private final @Nullable AvroShape shape;
  private final List<Field> columns = new ArrayList<>();
  private final List<Field> hidden = new ArrayList<>();
  private final List<String> orderingColumns = new ArrayList<>();
  private final @Nullable ColumnHistory history;
  private final Partitioning partitioning;
  private final boolean dropsPartitionColumns;

  /** The declared columns stand in for the schema of a table that was never written. */
  TableSchema(Snapshot snapshot, List<Field> declared) {
    HudiTable table = snapshot.table();
    HoodieTableConfig config = table.config();
    Commit commit = lastWithSchema(snapshot);
    avro =
        commit != null
            ? commit.extra().get("schema").text()
            : config.getProps().getProperty("hoodie.table.create.schema", "");
    shape =
        avro.isEmpty()
            ? null
            : HudiTable.guarded(table.root(), () -> AvroShape.parse(avro).withoutNull());
    history = commit == null ? null : ColumnHistory.of(table, commit);
    for (Field field : shape != null ? shape.type().fields() : fromFiles(snapshot, declared)) {
      if (!META_COLUMNS.contains(field.name())) {
        columns.add(field);
      }
    }
    dropsPartitionColumns = config.shouldDropPartitionColumns();
    for (String name :
        dropsPartitionColumns ? Partitioning.fieldNames(config) : List.<String>of()) {
      if (Field.indexOf(columns, name) < 0) {
        int index = Field.indexOf(declared, name);
        columns.add(new Field(name, index < 0 ? Type.VARCHAR : declared.get(index).type()));
      }
    }
    for (String name : META_COLUMNS) {
      hidden.add(new Field(name, Type.VARCHAR));
    }
    for (String name : config.getOrderingFields()) {
      addOrderingColumn(name);
    }
    partitioning = new Partitioning(snapshot, columns);
  }

  /** Writers name an ordering field by default, even one that the table lacks. */
  private void addOrderingColumn(String name) {
    Field field = find(name);
    if (field != null) {
      orderingColumns.add(field.name());
      if (Field.indexOf(columns, name) < 0 && Field.indexOf(hidden, name) < 0) {
        hidden.add(field);
      }
    }
  }

  private static @Nullable Commit lastWithSchema(Snapshot snapshot) {
    Commit last = null;
    for (Commit commit : snapshot.commits()) {
      if (commit.extra().get("schema").text().contains("\"fields\"")
          && (last == null || rank(commit, snapshot).compareTo(rank(last, snapshot)) > 0)) {
        last = commit;
      }
    }
    return last;
  }

  private static String rank(Commit commit, Snapshot snapshot) {
    return (commit.isTableService() ? "0" : "1")
        + (snapshot.table().hasCompletionTimes()
            ? commit.instant().getCompletionTime()
            : commit.time());
  }

  private static List<Field> fromFiles(Snapshot snapshot, List<Field> declared) {
    Slice newest = null;
    for (String partition : new Partitioning(snapshot, List.of()).select(List.of()).paths()) {
      for (Slice slice : snapshot.slices(partition)) {
        newest =
            newest == null || slice.baseInstant().compareTo(newest.baseInstant()) > 0
                ? slice
                : newest;
      }
    }
    if (newest != null && newest.base() != null) {
      return BaseFile.open(snapshot.table(), newest.base()).columns();
    }
    if (declared.isEmpty()) {
      throw new LakegraphException(
          ErrorCode.SCHEMA_MISMATCH,
          "the Hudi table " + snapshot.table().root() + " has no schema yet",
          "List the columns in CREATE TABLE.");
    }
    return declared;
  }

  List<Field> columns() {
    return Collections.unmodifiableList(columns);
  }

  List<Field> hiddenColumns() {
    return Collections.unmodifiableList(hidden);
  }

  List<String> orderingColumns() {
    return Collections.unmodifiableList(orderingColumns);
  }

  Partitioning partitioning() {
    return partitioning;
  }

  /** Whether partition columns are in the paths alone. */
  boolean dropsPartitionColumns() {
    return dropsPartitionColumns;
  }

  boolean isSchemaOnRead() {
    return history != null;
  }

  /** The Avro schema as JSON; empty if the table records none. */
  String avro() {
    return avro;
  }

  /** A column, hidden or not, or a field inside one by its dotted path. */
  @Nullable Field find(String name) {
    for (List<Field> candidates : List.of(columns, hidden)) {
      int index = Field.indexOf(candidates, name);
      if (index >= 0) {
        return candidates.get(index);
      }
    }
    int dot = name.lastIndexOf('.');
    Field outer = dot < 0 ? null : find(name.substring(0, dot));
    if (outer == null || outer.type().kind() != Kind.ROW) {
      return null;
    }
    int index = Field.indexOf(outer.type().fields(), name.substring(dot + 1));
    return index < 0 ? null : new Field(name, outer.type().fields().get(index).type());
  }

  Field require(String name) {
    Field field = find(name);
    if (field == null) {
      throw LakegraphException.unknown("column", name, Field.names(columns));
    }
    return field;
  }

  /** What a vector holds for the integer that Avro stores in a column, by the column's unit. */
  long scaled(String column, long stored) {
    AvroShape field = shape == null ? null : shape.field(column);
    return field == null ? stored : field.scaled(stored);
  }

  /** The column under the names, its own and its fields', that a file of that instant uses. */
  Field asWrittenAt(String instant, Field column) {
    return history == null ? column : history.asWrittenAt(instant, column);
  }
}
