package io.lakegraph.connectors.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.connectors.hadoop.Location;
import io.lakegraph.data.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads what two independent writers wrote: the Parquet project's and DuckDB's. */
class ParquetFileTest {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          """
          message row {
            required int64 id;
            optional int32 small;
            optional boolean flag;
            optional double weight;
            optional float ratio;
            optional binary name (STRING);
            optional int96 seen;
            optional group tags (LIST) { repeated binary array (STRING); }
            repeated group points { required int64 x; optional int64 y; }
          }
          """);

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "PARQUET_1_0, GZIP, true, false",
    "PARQUET_1_0, SNAPPY, false, true",
    "PARQUET_1_0, LZ4, true, false",
    "PARQUET_2_0, ZSTD, false, false",
    "PARQUET_2_0, UNCOMPRESSED, true, true"
  })
  void readsEveryEncodingAcrossSplitsThatCutPages(
      WriterVersion version, CompressionCodecName codec, boolean dictionary, boolean splitStreams)
      throws IOException {
    Path path = folder.resolve("rows.parquet");
    List<List<Object>> expected = new ArrayList<>();
    Random random = new Random(1);
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(path))
            .withType(SCHEMA)
            .withWriterVersion(version)
            .withCompressionCodec(codec)
            .withDictionaryEncoding(dictionary)
            .withDictionaryPageSize(30_000)
            .withByteStreamSplitEncoding(splitStreams)
            .withPageRowCountLimit(1_700)
            .build()) {
      for (int i = 0; i < 23_000; i++) {
        Group group = new SimpleGroup(SCHEMA);
        expected.add(fillRandomly(group, random));
        writer.write(group);
      }
    }
    assertThat(open(path).splits(List.of())).hasSize(2);
    assertThat(rows(open(path)).equals(expected)).isTrue();
  }

  private static List<Object> fillRandomly(Group group, Random random) {
    long id = random.nextLong() >> random.nextInt(64);
    group.add("id", id);
    List<Object> row = new ArrayList<>(List.of(id));
    if (random.nextInt(5) == 0) {
      row.addAll(Collections.nCopies(7, null));
    } else {
      int small = random.nextInt();
      int second = random.nextInt(60);
      String name = "né " + random.nextInt(5_000);
      group.append("small", small).append("flag", small > 0).append("weight", small / 3.0);
      group.append("ratio", small / 7f).append("name", name);
      group.append("seen", new NanoTime(2_440_589, second * 1_000_000_000L));
      List<String> tags = Collections.nCopies(random.nextInt(3), name);
      Group list = group.addGroup("tags");
      tags.forEach(tag -> list.add("array", tag));
      row.addAll(List.of((long) small, small > 0, small / 3.0, (double) (small / 7f), name));
      row.addAll(List.of(LocalDateTime.of(1970, 1, 2, 0, 0, second), tags));
    }
    List<Object> points = new ArrayList<>();
    for (long x = random.nextInt(3); x > 0; x--) {
      group.addGroup("points").append("x", x);
      points.add(Arrays.asList(x, null));
    }
    row.add(points);
    return row;
  }

  @ParameterizedTest
  @CsvSource({"V1, lz4_raw", "V2, brotli"})
  void readsLogicalAndNestedTypes(String version, String codec) throws Exception {
    ParquetFile file =
        fromDuckDb(
            """
            SELECT 4000000000::UINTEGER a, 18446744073709551615::UBIGINT b, -1.25::DECIMAL(5,2) c,
              -123456789012345678901.5::DECIMAL(30,1) d, DATE '1969-12-31' e, TIME '10:00:01.5' f,
              TIMESTAMP '2024-03-01 10:00:00.123456' g, TIMESTAMP_MS '1960-01-01 00:00:00.5' h,
              TIMESTAMP_NS '2024-03-01 10:00:00.123456789' i,
              'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'::UUID j, [[1, NULL], [], NULL] k,
              MAP {'x': {'p': 1, 'q': ['r']}, 'y': NULL} l
            """,
            "PARQUET_VERSION " + version + ", COMPRESSION " + codec);
    assertThat(Field.types(file.columns()).toString())
        .isEqualTo(
            "[BIGINT, DECIMAL(20, 0), DECIMAL(5, 2), DECIMAL(30, 1), DATE, TIME, TIMESTAMP,"
                + " TIMESTAMP, TIMESTAMP, VARCHAR, ARRAY<ARRAY<INT>>,"
                + " MAP<VARCHAR, ROW(p INT, q ARRAY<VARCHAR>)>]");
    assertThat(rows(file).toString())
        .isEqualTo(
            "[[4000000000, 18446744073709551615, -1.25, -123456789012345678901.5, 1969-12-31,"
                + " 10:00:01.500, 2024-03-01T10:00:00.123456, 1960-01-01T00:00:00.500,"
                + " 2024-03-01T10:00:00.123456, f81d4fae-7dec-11d0-a765-00a0c91e6bf6,"
                + " [[1, null], [], null], {x=[1, [r]], y=null}]]");
  }

  @Test
  void skipsOnlyRowGroupsThatCannotMatch() throws Exception {
    ParquetFile file =
        fromDuckDb(
            "SELECT i id, CASE WHEN i >= 2048 THEN 'n' || i END tag FROM range(6144) t(i)",
            "ROW_GROUP_SIZE 2048");
    assertThat(groups(file, "id", ColumnFilter.Test.IN, 5L, 6000L)).containsExactly(0, 2);
    assertThat(groups(file, "id", ColumnFilter.Test.LESS, 2048L)).containsExactly(0);
    assertThat(groups(file, "id", ColumnFilter.Test.LESS_OR_EQUAL, 2048L)).containsExactly(0, 1);
    assertThat(groups(file, "id", ColumnFilter.Test.GREATER, 4095L)).containsExactly(2);
    assertThat(groups(file, "id", ColumnFilter.Test.GREATER_OR_EQUAL, 4095L)).containsExactly(1, 2);
    assertThat(groups(file, "tag", ColumnFilter.Test.IN, "n3000")).containsExactly(1);
    assertThat(groups(file, "tag", ColumnFilter.Test.IS_NULL)).containsExactly(0);
    assertThat(groups(file, "tag", ColumnFilter.Test.IS_NOT_NULL)).containsExactly(1, 2);
    assertThat(groups(file, "id", ColumnFilter.Test.IN, "another type")).containsExactly(0, 1, 2);
  }

  @Test
  void damageIsAnErrorNamingTheFile() throws IOException {
    Path path = folder.resolve("rows.parquet");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(path)).withType(SCHEMA).build()) {
      for (long id = 0; id < 100; id++) {
        writer.write(new SimpleGroup(SCHEMA).append("id", id));
      }
    }
    byte[] bytes = Files.readAllBytes(path);
    bytes[200] ^= 1;
    Files.write(path, bytes);
    assertThatThrownBy(() -> rows(open(path)))
        .hasMessageContainingAll("rows.parquet", "does not match its checksum", "BAD_DATA");
    Files.write(path, Arrays.copyOf(bytes, bytes.length / 2));
    assertThatThrownBy(() -> open(path)).hasMessageContainingAll("rows.parquet", "cut short");
  }

  private static List<Integer> groups(
      ParquetFile file, String column, ColumnFilter.Test test, Object... values) {
    return file.splits(List.of(new ColumnFilter(column, test, List.of(values)))).stream()
        .map(ParquetFile.Split::rowGroup)
        .toList();
  }

  private ParquetFile fromDuckDb(String query, String options) throws SQLException, IOException {
    Path path = folder.resolve("duck.parquet");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute("COPY (" + query + ") TO '" + path + "' (FORMAT parquet, " + options + ")");
    }
    return open(path);
  }

  private static ParquetFile open(Path path) throws IOException {
    return ParquetFile.open(Location.of(path), Files.size(path));
  }

  private static List<List<Object>> rows(ParquetFile file) {
    List<List<Object>> rows = new ArrayList<>();
    for (ParquetFile.Split split : file.splits(List.of())) {
      file.read(
          split,
          Field.names(file.columns()),
          500,
          batch -> {
            IntStream.range(0, batch.size()).forEach(row -> rows.add(batch.row(row)));
            return true;
          });
    }
    return rows;
  }
}
