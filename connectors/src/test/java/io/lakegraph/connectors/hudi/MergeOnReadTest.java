package io.lakegraph.connectors.hudi;

import static io.lakegraph.connectors.hudi.TestTable.BY_TS;
import static io.lakegraph.connectors.hudi.TestTable.ID_TS_V;
import static io.lakegraph.connectors.hudi.TestTable.MERGE_ON_READ;
import static io.lakegraph.connectors.hudi.TestTable.read;
import static io.lakegraph.connectors.hudi.TestTable.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.udf.Jars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.spi.ToolProvider;
import java.util.stream.LongStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MergeOnReadTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "MERGE_ON_READ, 9, EVENT_TIME_ORDERING, avro",
    "MERGE_ON_READ, 8, COMMIT_TIME_ORDERING, parquet",
    "MERGE_ON_READ, 6, EVENT_TIME_ORDERING, avro",
    "COPY_ON_WRITE, 6, COMMIT_TIME_ORDERING, avro"
  })
  void everyStateAndChangeOfARandomHistoryAgreesWithAMap(
      String type, int version, String mode, String logs) {
    TestTable table =
        new TestTable(
            folder,
            ID_TS_V,
            BY_TS,
            "hoodie.table.type=" + type,
            "hoodie.write.table.version=" + version,
            "hoodie.record.merge.mode=" + mode,
            "hoodie.write.record.merge.mode=" + mode,
            "hoodie.logfile.data.block.format=" + logs);
    Random random = new Random(version);
    Map<Long, List<Object>> model = new TreeMap<>();
    Map<String, Map<Long, List<Object>>> states = new LinkedHashMap<>();
    String compaction = "";
    for (int step = 0; step < 6; step++) {
      List<Long> ids = random.longs(0, 60).distinct().limit(step == 0 ? 40 : 15).boxed().toList();
      String instant;
      if (step % 3 == 2) {
        instant = table.delete(ids);
        ids.forEach(model::remove);
      } else {
        // Hudi lets a deleted base row beat a later insert that has a smaller ordering value.
        long era = step / 3 * 10L;
        List<List<Object>> rows =
            ids.stream()
                .map(id -> row(id, era + random.nextLong(1, 4), random.nextLong()))
                .toList();
        instant = table.upsertAll(rows);
        for (List<Object> row : rows) {
          model.merge(
              (Long) row.get(0),
              row,
              (old, next) ->
                  mode.startsWith("EVENT") && (Long) old.get(1) > (Long) next.get(1) ? old : next);
        }
      }
      states.put(instant, new TreeMap<>(model));
      assertThat(table.read()).containsExactlyInAnyOrderElementsOf(model.values());
      if (type.equals("MERGE_ON_READ") && step == 2) {
        compaction = table.scheduleCompaction();
      }
    }
    if (!compaction.isEmpty()) {
      table.compact(compaction);
    }
    states.forEach(
        (from, before) -> {
          assertThat(read(new HudiConnector().sourceAsOf(table.definition(), from)))
              .containsExactlyInAnyOrderElementsOf(before.values());
          assertThat(HistoryTest.changes(table, from, null))
              .containsExactlyInAnyOrderElementsOf(difference(before, model));
        });
  }

  private static List<String> difference(
      Map<Long, List<Object>> before, Map<Long, List<Object>> after) {
    List<String> changes = new ArrayList<>();
    before.forEach(
        (id, row) -> {
          if (!row.equals(after.get(id))) {
            changes.add((after.containsKey(id) ? "update_before " : "delete ") + row);
          }
        });
    after.forEach(
        (id, row) -> {
          if (!row.equals(before.get(id))) {
            changes.add((before.containsKey(id) ? "update_after " : "insert ") + row);
          }
        });
    return changes;
  }

  @Test
  void mergesBeforeItFilters() {
    TestTable table = new TestTable(folder, ID_TS_V, MERGE_ON_READ, BY_TS);
    ColumnFilter zero = new ColumnFilter("v", ColumnFilter.Test.IN, List.of(0L));
    ColumnFilter one = new ColumnFilter("v", ColumnFilter.Test.IN, List.of(1L));
    table.upsert(row(1L, 2L, 1L));
    table.upsert(row(1L, 1L, 0L));
    assertThat(read(table.source(), zero)).doesNotContain(row(1L, 1L, 0L));
    assertThat(read(table.source(), one)).containsExactly(row(1L, 2L, 1L));
    table.upsert(row(1L, 3L, 0L));
    assertThat(read(table.source(), zero)).containsExactly(row(1L, 3L, 0L));
    assertThat(read(table.source(), one)).doesNotContain(row(1L, 2L, 1L));
    assertThat(read(table.source(), List.of("v"))).containsExactly(row(0L));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void threadsShareOneLargeSlice(boolean logsStatePositions) {
    TestTable table =
        new TestTable(
            folder,
            ID_TS_V,
            MERGE_ON_READ,
            "hoodie.parquet.compression.codec=uncompressed",
            "hoodie.write.record.positions=" + logsStatePositions);
    table.upsertAll(LongStream.range(0, 45_000).mapToObj(id -> row(id, 1L, id)).toList());
    table.upsertAll(LongStream.range(0, 450).mapToObj(i -> row(i * 100, 2L, 0L)).toList());
    table.delete(List.of(1, 19_999, 20_001, 44_999));
    long[] values =
        read(table.source(), List.of("v")).stream().mapToLong(row -> (Long) row.get(0)).toArray();
    assertThat(values.length).isEqualTo(44_996);
    assertThat(LongStream.of(values).sum())
        .isEqualTo(LongStream.range(0, 45_000).filter(id -> id % 100 != 0).sum() - 85_000);
    assertThat(read(table.source(), List.of()).size()).isEqualTo(44_996);
  }

  @Test
  void aPartialUpdateKeepsTheOtherColumns() {
    Schema partial =
        SchemaBuilder.record("row").fields().requiredLong("id").requiredLong("ts").endRecord();
    TestTable table = new TestTable(folder, ID_TS_V, MERGE_ON_READ, BY_TS);
    table.upsert(row(1L, 5L, 7L), row(2L, 5L, 8L));
    table.upsert(row(2L, 6L, 9L));
    table.updateOnly(partial);
    table.upsert(row(1L, 6L), row(2L, 7L));
    assertThat(table.read()).containsExactlyInAnyOrder(row(1L, 6L, 7L), row(2L, 7L, 9L));
  }

  @Test
  void makesKeysForATableWithoutMetaFields() {
    TestTable table =
        new TestTable(
            folder,
            ID_TS_V,
            MERGE_ON_READ,
            "hoodie.populate.meta.fields=false",
            "hoodie.write.record.positions=false",
            "hoodie.datasource.write.keygenerator.type=NON_PARTITION",
            "hoodie.table.keygenerator.type=NON_PARTITION");
    String first = table.upsert(row(1L, 1L, 1L), row(2L, 1L, 2L));
    table.upsert(row(1L, 2L, 3L));
    table.delete(List.of(2));
    assertThat(table.read()).containsExactly(row(1L, 2L, 3L));
    assertThat(HistoryTest.changes(table, first, null))
        .containsExactlyInAnyOrder(
            "update_before [1, 1, 1]", "update_after [1, 2, 3]", "delete [2, 1, 2]");
  }

  @Test
  void aDeleteMarkerLosesToANewerRow() {
    Schema schema =
        SchemaBuilder.record("row")
            .fields()
            .requiredLong("id")
            .requiredLong("ts")
            .requiredBoolean("_hoodie_is_deleted")
            .endRecord();
    TestTable table = new TestTable(folder, schema, MERGE_ON_READ, BY_TS);
    table.upsert(row(1L, 5L, false), row(2L, 5L, false));
    table.upsert(row(1L, 4L, true), row(2L, 6L, true));
    assertThat(table.read()).containsExactly(row(1L, 5L, false));
  }

  /** Version 8 runs the class itself, and version 9 records what it does as a merge mode. */
  @ParameterizedTest
  @ValueSource(ints = {8, 9})
  void followsAPayloadThatKeepsStoredValuesForNulls(int version) {
    String payload = "org.apache.hudi.common.model.PartialUpdateAvroPayload";
    TestTable table =
        new TestTable(
            folder,
            ID_TS_V,
            MERGE_ON_READ,
            BY_TS,
            "hoodie.write.table.version=" + version,
            "hoodie.compaction.payload.class=" + payload,
            "hoodie.datasource.write.payload.class=" + payload);
    table.upsert(row(1L, 1L, 7L), row(2L, 5L, null), row(3L, 1L, 1L));
    table.upsert(row(1L, 2L, null), row(2L, 4L, 8L));
    table.delete(List.of(3));
    assertThat(table.read()).containsExactlyInAnyOrder(row(1L, 2L, 7L), row(2L, 5L, 8L));
  }

  @Test
  void refusesAPayloadClassUntilItsJarIsAdded(@TempDir Path elsewhere) throws IOException {
    TestTable table = new TestTable(folder, ID_TS_V, MERGE_ON_READ, "hoodie.write.table.version=6");
    table.upsert(row(1L, 1L, 1L));
    table.upsert(row(1L, 2L, 2L));
    Path properties = folder.resolve(".hoodie/hoodie.properties");
    Files.writeString(
        properties,
        Files.readString(properties)
            .replaceAll("hoodie.record.merge.*", "")
            .replaceAll("payload.class=.*", "payload.class=com.example.Sum"));
    assertThatThrownBy(table::read).hasMessageContainingAll("com.example.Sum", "UNSUPPORTED");
    Jars.add(jarOfSumPayload(elsewhere));
    assertThat(table.read()).containsExactly(row(1L, 2L, 3L));
  }

  private static Path jarOfSumPayload(Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Sum.java"),
            """
            package com.example;
            import org.apache.avro.Schema;
            import org.apache.avro.generic.*;
            import org.apache.hudi.common.util.Option;
            public class Sum extends org.apache.hudi.common.model.OverwriteWithLatestAvroPayload {
              public Sum(GenericRecord record, Comparable<?> order) { super(record, order); }
              public Option<IndexedRecord> combineAndGetUpdateValue(IndexedRecord old, Schema schema)
                  throws java.io.IOException {
                IndexedRecord sum = getInsertValue(schema).get();
                sum.put(2, (Long) sum.get(2) + (Long) old.get(2));
                return Option.of(sum);
              }
            }
            """);
    Path jar = folder.resolve("sum.jar");
    String classes = folder.resolve("classes").toString();
    assertThat(
            ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(System.out, System.err, "-proc:none", "-d", classes, source.toString()))
        .isZero();
    assertThat(
            ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", jar.toString(), "-C", classes, "."))
        .isZero();
    return jar;
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void aLostOrTornLogIsAnErrorButAnUncommittedOneIsNot(int version) throws IOException {
    TestTable table =
        new TestTable(folder, ID_TS_V, MERGE_ON_READ, "hoodie.write.table.version=" + version);
    table.upsert(row(1L, 1L, 1L));
    table.upsert(row(1L, 2L, 2L));
    table.start(List.of(row(1L, 3L, 3L))).client().close();
    assertThat(table.read()).containsExactly(row(1L, 2L, 2L));
    Path log = TestTable.files(folder, "\\.[^.]*\\.log\\.[^.]*").get(0);
    Files.write(log, Arrays.copyOf(Files.readAllBytes(log), 100));
    assertThatThrownBy(table::read).hasMessageContainingAll(log.toString(), "cut short");
    Files.delete(log);
    assertThatThrownBy(table::read).hasMessageContainingAll(log.toString(), "is missing");
  }
}
