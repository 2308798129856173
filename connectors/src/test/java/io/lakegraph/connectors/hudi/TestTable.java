package io.lakegraph.connectors.hudi;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.connector.Options;
import io.lakegraph.connector.TableDefinition;
import io.lakegraph.connector.TableSource;
import io.lakegraph.connectors.hadoop.HadoopSettings;
import io.lakegraph.data.Field;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.MemoryBudget;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** A real table that Hudi's Java client writes. Its first column is the key. */
final class TestTable {
  static final Schema ID_TS_V =
      SchemaBuilder.record("row")
          .fields()
          .requiredLong("id")
          .requiredLong("ts")
          .optionalLong("v")
          .endRecord();
  static final String MERGE_ON_READ = "hoodie.table.type=MERGE_ON_READ";
  static final String BY_TS = "hoodie.table.ordering.fields=ts";

  private final String path;
  private final Properties properties = new Properties();
  private final HadoopStorageConfiguration storage =
      new HadoopStorageConfiguration(HadoopSettings.configuration(Options.NONE));
  private Schema schema;
  private Schema rowSchema;
  private Function<GenericRecord, String> partitioner = record -> "";

  /** Settings, each as {@code name=value}, go to the table and to its writer. */
  TestTable(Object path, Schema schema, String... settings) {
    this.path = path.toString().contains(":/") ? path.toString() : "file:" + path;
    evolveTo(schema);
    String key = schema.getFields().get(0).name();
    with(
        "hoodie.table.name=test",
        "hoodie.table.type=COPY_ON_WRITE",
        "hoodie.table.recordkey.fields=" + key,
        "hoodie.datasource.write.recordkey.field=" + key,
        "hoodie.metadata.enable=false",
        "hoodie.embed.timeline.server=false",
        "hoodie.index.type=SIMPLE",
        "hoodie.parquet.small.file.limit=0",
        "hoodie.clean.automatic=false",
        "hoodie.clean.failed.writes.policy=NEVER",
        "hoodie.write.auto.upgrade=false",
        "hoodie.index.bloom.num_entries=100");
    with(settings);
    properties.setProperty(
        "hoodie.table.version", properties.getProperty("hoodie.write.table.version", "9"));
    QuietObjectSizer.start();
    try {
      HoodieTableMetaClient.newTableBuilder()
          .fromProperties(properties)
          .initTable(storage, this.path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  TestTable with(String... settings) {
    for (String setting : settings) {
      int sign = setting.indexOf('=');
      properties.setProperty(setting.substring(0, sign), setting.substring(sign + 1));
    }
    return this;
  }

  TestTable partitionedBy(Function<GenericRecord, String> newPartitioner) {
    partitioner = newPartitioner;
    return this;
  }

  void evolveTo(Schema newSchema) {
    schema = newSchema;
    rowSchema = newSchema;
  }

  /** Later rows have these columns alone, as those of a MERGE INTO that sets some. */
  void updateOnly(Schema partial) {
    rowSchema = partial;
    with("hoodie.write.partial.update.schema=" + partial);
  }

  static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  HoodieJavaWriteClient<IndexedRecord> client() {
    HoodieWriteConfig config =
        HoodieWriteConfig.newBuilder()
            .withEngineType(EngineType.JAVA)
            .withProperties(properties)
            .withPath(path)
            .withSchema(schema.toString())
            .build();
    return new HoodieJavaWriteClient<>(new HoodieJavaEngineContext(storage), config);
  }

  /** A write whose files are on disk, and that has not committed. */
  record Running(
      HoodieJavaWriteClient<IndexedRecord> client, String instant, List<WriteStatus> files) {
    String commit() {
      try (client) {
        client.commit(instant, files);
      }
      return instant;
    }
  }

  Running start(List<List<Object>> rows) {
    HoodieJavaWriteClient<IndexedRecord> client = client();
    String instant = client.startCommit();
    List<HoodieRecord<IndexedRecord>> records = new ArrayList<>();
    for (List<Object> row : rows) {
      GenericRecord record = new GenericData.Record(rowSchema);
      IntStream.range(0, row.size()).forEach(i -> record.put(i, row.get(i)));
      records.add(
          new HoodieAvroIndexedRecord(
              new HoodieKey(row.get(0).toString(), partitioner.apply(record)), record));
    }
    return new Running(client, instant, client.upsert(records, instant));
  }

  String upsertAll(List<List<Object>> rows) {
    return start(rows).commit();
  }

  @SafeVarargs
  final String upsert(List<Object>... rows) {
    return upsertAll(Arrays.asList(rows));
  }

  /** Deletes keys of an unpartitioned table. */
  String delete(Collection<?> keys) {
    HoodieJavaWriteClient<IndexedRecord> client = client();
    String instant = client.startCommit();
    List<HoodieKey> deleted =
        keys.stream()
            .map(key -> new HoodieKey(key.toString(), ""))
            .collect(Collectors.toCollection(ArrayList::new));
    return new Running(client, instant, client.delete(deleted, instant)).commit();
  }

  String scheduleCompaction() {
    with("hoodie.compact.inline.max.delta.commits=1");
    try (HoodieJavaWriteClient<IndexedRecord> client = client()) {
      return client.scheduleCompaction(Option.empty()).get();
    }
  }

  void compact(String instant) {
    try (HoodieJavaWriteClient<IndexedRecord> client = client()) {
      client.compact(instant, true);
    }
  }

  void cluster() {
    try (HoodieJavaWriteClient<IndexedRecord> client = client()) {
      client.scheduleClustering(Option.empty()).ifPresent(instant -> client.cluster(instant, true));
    }
  }

  void compactIfAnyLogs() {
    with("hoodie.compact.inline.max.delta.commits=1");
    try (HoodieJavaWriteClient<IndexedRecord> client = client()) {
      client.scheduleCompaction(Option.empty()).ifPresent(instant -> client.compact(instant, true));
    }
  }

  /** The Java client has no call for it, so this commits what Spark's would. */
  void dropPartition(String partition) {
    List<String> fileIds =
        source().parts().all(List.of()).stream()
            .filter(group -> FileGroups.partitionOf(group).equals(partition))
            .map(group -> group.substring(partition.length() + 1))
            .toList();
    try (HoodieJavaWriteClient<IndexedRecord> client = client()) {
      String action = HoodieTimeline.REPLACE_COMMIT_ACTION;
      String instant = client.startCommit(action);
      HoodieTableMetaClient table =
          HoodieTableMetaClient.builder().setConf(storage).setBasePath(path).build();
      table
          .getActiveTimeline()
          .transitionReplaceRequestedToInflight(
              table.createNewInstant(HoodieInstant.State.REQUESTED, action, instant),
              Option.empty());
      client.setOperationType(WriteOperationType.DELETE_PARTITION);
      client.commit(
          instant, List.of(), Option.empty(), action, new HashMap<>(Map.of(partition, fileIds)));
    }
  }

  TableDefinition definition() {
    return definition(path);
  }

  static TableDefinition definition(Object path) {
    return new TableDefinition(
        "t",
        List.of(),
        List.of(),
        List.of(),
        new Options(Map.of(HudiConnector.PATH, path.toString())));
  }

  TableSource source() {
    return new HudiConnector().source(definition());
  }

  List<List<Object>> read() {
    return read(source());
  }

  static List<List<Object>> read(TableSource source, ColumnFilter... filters) {
    return read(source, Field.names(source.columns()), filters);
  }

  /** What a scan gives, before the engine would apply the filters again. */
  static List<List<Object>> read(
      TableSource source, List<String> columns, ColumnFilter... filters) {
    List<List<Object>> rows = Collections.synchronizedList(new ArrayList<>());
    source
        .scan(
            columns, List.of(filters), new Job(3, 7, new MemoryBudget(1 << 20, Path.of("unused"))))
        .run(
            worker ->
                batch -> {
                  IntStream.range(0, batch.size()).forEach(row -> rows.add(batch.row(row)));
                  return true;
                });
    return rows;
  }

  static List<Path> files(Path folder, String regex) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.getFileName().toString().matches(regex)).sorted().toList();
    }
  }
}
