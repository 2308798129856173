package io.lakegraph.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/**
 * Writes a copy-on-write table with Hudi's Java client. Every commit makes new file groups and none
 * is rewritten, so the peers, which read {@code *.parquet}, see the same rows as a Hudi reader.
 */
final class HudiWriter {
  private static final int COMMIT_ROWS = 1_000_000;

  private HudiWriter() {}

  /** The key is a list of columns, with commas; the partition column may be empty. */
  static void write(ResultSet rows, Path folder, String key, String partition)
      throws SQLException, IOException {
    HadoopStorageConfiguration storage = new HadoopStorageConfiguration(new Configuration());
    String path = "file:" + folder;
    String name = folder.getFileName().toString();
    Schema schema = schema(name, rows.getMetaData());
    HoodieTableMetaClient.newTableBuilder()
        .setTableType(HoodieTableType.COPY_ON_WRITE)
        .setTableName(name)
        .setRecordKeyFields(key)
        .setPartitionFields(partition)
        .initTable(storage, path);
    HoodieWriteConfig config =
        HoodieWriteConfig.newBuilder()
            .withEngineType(EngineType.JAVA)
            .withPath(path)
            .withSchema(schema.toString())
            .forTable(name)
            .withEmbeddedTimelineServerEnabled(false)
            .withProps(
                Map.of(
                    "hoodie.metadata.enable",
                    "false",
                    "hoodie.parquet.small.file.limit",
                    "0",
                    "hoodie.copyonwrite.insert.auto.split",
                    "false",
                    "hoodie.copyonwrite.insert.split.size",
                    String.valueOf(COMMIT_ROWS),
                    "hoodie.index.type",
                    "SIMPLE"))
            .build();
    try (HoodieJavaWriteClient<IndexedRecord> client =
        new HoodieJavaWriteClient<>(new HoodieJavaEngineContext(storage), config)) {
      List<String> keyColumns = List.of(key.split(",", 0));
      List<HoodieRecord<IndexedRecord>> records = new ArrayList<>();
      boolean more = rows.next();
      while (more) {
        records.add(record(rows, schema, keyColumns, partition));
        more = rows.next();
        if (!more || records.size() == COMMIT_ROWS) {
          String instant = client.startCommit();
          client.commit(instant, client.insert(records, instant));
          records.clear();
        }
      }
    }
  }

  private static Schema schema(String name, ResultSetMetaData columns) throws SQLException {
    SchemaBuilder.FieldAssembler<Schema> fields = SchemaBuilder.record(name).fields();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      String column = columns.getColumnName(i);
      fields =
          switch (columns.getColumnTypeName(i)) {
            case "BIGINT" -> fields.optionalLong(column);
            case "DOUBLE" -> fields.optionalDouble(column);
            case "VARCHAR" -> fields.optionalString(column);
            default -> throw new SQLException("cast " + column + " to BIGINT, DOUBLE or VARCHAR");
          };
    }
    return fields.endRecord();
  }

  private static HoodieRecord<IndexedRecord> record(
      ResultSet row, Schema schema, List<String> keyColumns, String partition) throws SQLException {
    GenericRecord values = new GenericData.Record(schema);
    for (int i = 0; i < schema.getFields().size(); i++) {
      values.put(i, row.getObject(i + 1));
    }
    StringJoiner key = new StringJoiner(",");
    for (String column : keyColumns) {
      key.add((keyColumns.size() == 1 ? "" : column + ":") + values.get(column));
    }
    String folder = partition.isEmpty() ? "" : values.get(partition).toString();
    return new HoodieAvroIndexedRecord(new HoodieKey(key.toString(), folder), values);
  }
}
