package io.lakegraph.connectors.hudi;

import static io.lakegraph.connectors.hudi.TestTable.read;
import static io.lakegraph.connectors.hudi.TestTable.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.connector.Options;
import io.lakegraph.connector.TableDefinition;
import io.lakegraph.connector.TableSink;
import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.Worker;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HudiSinkTest {
  static final List<Field> COLUMNS =
      List.of(
          new Field("id", Type.BIGINT),
          new Field("ts", Type.BIGINT),
          new Field("city", Type.VARCHAR));

  @TempDir Path folder;

  private TableDefinition table(
      List<Field> columns, List<String> key, List<String> partitions, Map<String, String> options) {
    return new TableDefinition(
        "people",
        columns,
        key,
        partitions,
        new Options(options).overriddenBy(Map.of(HudiConnector.PATH, "file:" + folder)));
  }

  @SafeVarargs
  static String write(TableDefinition table, boolean overwrite, List<Object>... rows) {
    try (TableSink sink = new HudiConnector().sink(table, overwrite)) {
      BatchConsumer writer = sink.writer(new Worker(0));
      writer.accept(Batch.of(Field.types(table.columns()), Arrays.asList(rows)));
      writer.finish();
      return sink.commit(Job.withDefaults());
    }
  }

  private static List<List<Object>> rows(TableDefinition table) {
    return read(new HudiConnector().source(table));
  }

  @ParameterizedTest
  @ValueSource(strings = {"COPY_ON_WRITE", "MERGE_ON_READ"})
  void upsertsByKeyAndOverwritesOnlyTheWrittenPartitions(String type) {
    TableDefinition table =
        table(
            COLUMNS,
            List.of("ID"),
            List.of("city"),
            Map.of(
                "hoodie.datasource.write.table.type", type, "hoodie.table.ordering.fields", "ts"));
    write(
        table,
        false,
        row(1L, 5L, "a/b"),
        row(1L, 4L, "a/b"),
        row(2L, 5L, "a/b"),
        row(3L, 5L, null));
    write(table, false, row(1L, 3L, "a/b"), row(2L, 6L, "a/b"), row(4L, 1L, ".."));
    assertThat(rows(table))
        .containsExactlyInAnyOrder(
            row(1L, 5L, "a/b"), row(2L, 6L, "a/b"), row(3L, 5L, null), row(4L, 1L, ".."));
    assertThat(
            read(
                new HudiConnector().source(table),
                new ColumnFilter("city", ColumnFilter.Test.IN, List.of("a/b"))))
        .hasSize(2);
    write(table, true, row(9L, 1L, "a/b"));
    assertThat(rows(table))
        .containsExactlyInAnyOrder(row(9L, 1L, "a/b"), row(3L, 5L, null), row(4L, 1L, ".."));
  }

  @Test
  void aTableWithoutAKeyKeepsEveryRowUntilItIsOverwritten() {
    TableDefinition table = table(COLUMNS, List.of(), List.of(), Map.of());
    write(table, false, row(1L, 1L, "a"), row(1L, 1L, "a"));
    write(table, false, row(1L, 1L, "a"));
    assertThat(rows(table)).hasSize(3);
    write(table, true);
    assertThat(rows(table)).isEmpty();
  }

  @Test
  void aCancelledWriteCommitsNothing() {
    TableDefinition table = table(COLUMNS, List.of("id"), List.of(), Map.of());
    write(table, false, row(1, 1, "Oslo"));
    List<List<Object>> before = rows(table);
    Job job = Job.withDefaults();
    job.cancel();
    for (boolean overwrite : new boolean[] {false, true}) {
      try (TableSink sink = new HudiConnector().sink(table, overwrite)) {
        sink.writer(new Worker(0))
            .accept(Batch.of(Field.types(COLUMNS), List.of(row(2, 1, "Rome"))));
        assertThatThrownBy(() -> sink.commit(job)).hasMessageContaining("cancelled");
      }
      assertThat(rows(table)).isEqualTo(before);
    }
  }

  @Test
  void otherReadersAgreeWithTheMetaColumnsAndTheirStatistics() throws IOException, SQLException {
    TableDefinition table =
        table(
            COLUMNS,
            List.of("id"),
            List.of(),
            Map.of(
                "hoodie.parquet.block.size", "700000", "hoodie.parquet.max.file.size", "500000"));
    try (TableSink sink = new HudiConnector().sink(table, false)) {
      List<List<Object>> rows =
          LongStream.range(0, 90_000)
              .mapToObj(i -> row(i * 7919 % 90_000, i, i % 3 == 0 ? null : "c" + i % 5))
              .toList();
      sink.writer(new Worker(0)).accept(Batch.of(Field.types(COLUMNS), rows));
      sink.commit(Job.withDefaults());
    }
    String files = "'" + folder + "/*.parquet'";
    String query =
        """
        WITH rows AS (FROM read_parquet(FILES, filename = true, file_row_number = true)),
        bounds AS (SELECT filename, min(_hoodie_record_key), max(_hoodie_record_key) FROM rows GROUP BY 1)
        SELECT count(DISTINCT id), count(city), count(DISTINCT filename) > 1,
          bool_and(_hoodie_record_key = id::VARCHAR AND _hoodie_partition_path = '' AND id = ts * 7919 % 90000
            AND _hoodie_file_name = parse_filename(filename) AND filename LIKE '%' || _hoodie_commit_time || '.parquet'
            AND _hoodie_commit_seqno = _hoodie_commit_time || '_0_' || file_row_number),
          (SELECT count(*) FROM (FROM bounds EXCEPT
            SELECT file_name, min(stats_min_value), max(stats_max_value) FROM parquet_metadata(FILES)
            WHERE path_in_schema = '_hoodie_record_key' GROUP BY 1))
        FROM rows
        """;
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement();
        ResultSet result = statement.executeQuery(query.replace("FILES", files))) {
      assertThat(result.next()).isTrue();
      assertThat(
              row(
                  result.getLong(1),
                  result.getLong(2),
                  result.getBoolean(3),
                  result.getBoolean(4),
                  result.getLong(5)))
          .containsExactly(90_000L, 60_000L, true, true, 0L);
    }
    // This index finds a key by the filters and key ranges in the footers.
    write(
        table(COLUMNS, List.of("id"), List.of(), Map.of("hoodie.index.type", "BLOOM")),
        false,
        row(5L, -1L, "new"));
    assertThat(rows(table)).hasSize(90_000).contains(row(5L, -1L, "new"));
  }

  @Test
  void aRowMarkedAsDeletedIsNotWritten() {
    List<Field> columns =
        List.of(new Field("id", Type.BIGINT), new Field("_hoodie_is_deleted", Type.BOOLEAN));
    TableDefinition table = table(columns, List.of("id"), List.of(), Map.of());
    write(table, false, row(1L, true), row(2L, false));
    assertThat(rows(table)).containsExactly(row(2L, false));
  }

  @Test
  void everyTypeSurvivesBaseFilesAndLogs() {
    List<Type> types =
        List.of(
            Type.INT,
            Type.BOOLEAN,
            Type.FLOAT,
            Type.DOUBLE,
            Type.decimal(20, 2),
            Type.DATE,
            Type.TIME,
            Type.TIMESTAMP,
            Type.BINARY,
            Type.array(Type.VARCHAR),
            Type.map(Type.VARCHAR, Type.row(List.of(new Field("x", Type.BIGINT)))));
    List<Field> columns =
        IntStream.range(0, types.size()).mapToObj(i -> new Field("c" + i, types.get(i))).toList();
    TableDefinition table =
        table(
            columns,
            List.of("c0"),
            List.of(),
            Map.of(
                "hoodie.datasource.write.table.type",
                "merge_on_read",
                "hoodie.parquet.small.file.limit",
                "0"));
    for (String text : List.of("in the base file", "in a log")) {
      List<Object> values =
          row(
              -1L,
              true,
              1.5,
              -1e300,
              new BigDecimal("-123456789012345678.25"),
              LocalDate.of(1, 1, 1),
              LocalTime.of(1, 2, 3, 4000),
              LocalDateTime.of(1969, 1, 2, 3, 4, 5, 6000),
              new byte[] {0, -1},
              row(text, null),
              Map.of("k", row(1L)));
      write(table, false, values);
      assertThat(rows(table)).singleElement().usingRecursiveComparison().isEqualTo(values);
    }
    assertThat(new HudiConnector().source(table).columns()).isEqualTo(columns);
  }

  @Test
  void writesToAnotherWritersTableBesideItsRunningCommit() {
    TestTable theirs =
        new TestTable(
            folder,
            TestTable.ID_TS_V,
            "hoodie.write.table.version=6",
            "hoodie.metadata.enable=true");
    theirs.upsert(row(1L, 1L, 1L));
    TestTable.Running running = theirs.start(List.of(row(2L, 1L, 2L)));
    TableDefinition ours =
        table(
            List.of(new Field("TS", Type.INT), new Field("id", Type.INT)),
            List.of(),
            List.of(),
            Map.of());
    write(ours, false, row(7L, 1L));
    running.commit();
    assertThat(theirs.read()).containsExactlyInAnyOrder(row(1L, 7L, null), row(2L, 1L, 2L));
    assertThat(folder.resolve(".hoodie/hoodie.properties"))
        .content()
        .contains("hoodie.table.version=6", "hoodie.table.metadata.partitions=files");
    assertThatThrownBy(() -> write(ours, false, row(null, 3L)))
        .hasMessageContaining("column 'ts': the Hudi table allows no NULL here");
    assertThatThrownBy(() -> write(table(COLUMNS, List.of(), List.of(), Map.of()), false))
        .hasMessageContaining("unknown column 'city'");
    assertThatThrownBy(() -> write(table(COLUMNS, List.of("ts"), List.of(), Map.of()), false))
        .hasMessageContaining("has the key [id], not [ts]");
  }

  @Test
  void aFailedWriteCommitsNothing() throws IOException {
    TableDefinition table =
        table(
            COLUMNS,
            List.of("id"),
            List.of("city"),
            Map.of("hoodie.datasource.write.hive_style_partitioning", "false"));
    assertThatThrownBy(() -> write(table, false, row(1L, 1L, "a"), row(null, 1L, "a")))
        .hasMessageContaining("no valid Hudi key");
    assertThatThrownBy(() -> write(table, false, row(1L, 1L, "..")))
        .hasMessageContaining("'..' cannot be the name");
    assertThat(folder).isEmptyDirectory();
    write(table, false, row(1L, 1L, "a"));
    Files.writeString(folder.resolve("b"), "a file where a partition would go");
    assertThatThrownBy(() -> write(table, true, row(1L, 2L, "a"), row(2L, 2L, "b")))
        .hasMessageContaining(folder.toString());
    assertThat(rows(table)).containsExactly(row(1L, 1L, "a"));
    assertThat(TestTable.files(folder.resolve("a"), ".*parquet")).hasSize(1);
  }

  @Test
  void leavesAFolderOfOtherFilesAlone() throws IOException {
    Files.writeString(folder.resolve("notes.txt"), "mine");
    assertThatThrownBy(() -> write(table(COLUMNS, List.of(), List.of(), Map.of()), true))
        .hasMessageContaining("holds something other than a Hudi table");
  }
}
