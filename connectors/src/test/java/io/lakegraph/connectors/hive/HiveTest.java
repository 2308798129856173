package io.lakegraph.connectors.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.connector.Options;
import io.lakegraph.connectors.hadoop.HadoopSettings;
import io.lakegraph.connectors.hudi.LiveSession;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scripts over the tables of a real metastore. */
class HiveTest {
  private static final String HIVE = "org.apache.hadoop.hive.";
  private static final Format TEXT =
      new Format(HIVE + "serde2.lazy.LazySimpleSerDe", "org.apache.hadoop.mapred.TextInputFormat");
  private static final Format PARQUET =
      new Format(
          HIVE + "ql.io.parquet.serde.ParquetHiveSerDe",
          HIVE + "ql.io.parquet.MapredParquetInputFormat");
  private static final Format ORC =
      new Format(HIVE + "ql.io.orc.OrcSerde", HIVE + "ql.io.orc.OrcInputFormat");

  private static LocalMetastore metastore;

  @TempDir Path folder;
  private LiveSession session;

  private record Format(String serde, String input) {}

  @BeforeAll
  static void start(@TempDir Path home) throws TException {
    metastore = new LocalMetastore(home);
  }

  @AfterAll
  static void stop() {
    metastore.close();
  }

  @BeforeEach
  void attach() {
    try (LiveSession earlier = new LiveSession(folder.resolve("warehouse"))) {
      earlier.run(catalog(metastore.uri()));
    }
    session = new LiveSession(folder.resolve("warehouse"));
  }

  @AfterEach
  void close() {
    session.close();
  }

  private static String catalog(String uris) {
    return "CREATE CATALOG lake WITH (type = 'hive', geaflow.dsl.hive.metastore.uris = '"
        + uris
        + "');";
  }

  private static List<FieldSchema> columns(String list) {
    return Arrays.stream(list.split(", ", -1))
        .filter(column -> !column.isEmpty())
        .map(column -> column.split(" ", 2))
        .map(parts -> new FieldSchema(parts[0], parts[1], null))
        .toList();
  }

  private static StorageDescriptor storage(
      Format format, List<FieldSchema> columns, Path location) {
    StorageDescriptor storage = new StorageDescriptor();
    storage.setCols(columns);
    storage.setLocation("file:" + location);
    storage.setInputFormat(format.input());
    storage.setSerdeInfo(
        new SerDeInfo(null, format.serde(), new HashMap<>(Map.of("serialization.format", "1"))));
    return storage;
  }

  private Table describe(String name, Format format, String columns, String partitionColumns) {
    Table table = new Table();
    table.setDbName("default");
    table.setTableName(name);
    table.setTableType("EXTERNAL_TABLE");
    table.putToParameters("EXTERNAL", "TRUE");
    table.setSd(storage(format, columns(columns), folder.resolve(name)));
    table.setPartitionKeys(columns(partitionColumns));
    return table;
  }

  private void createText(String name, String columns, Map<String, String> serde, String text)
      throws Exception {
    Table table = describe(name, TEXT, columns, "");
    table.getSd().getSerdeInfo().getParameters().putAll(serde);
    metastore.handler().create_table(table);
    Files.writeString(folder.resolve(name + "/000000_0"), text);
  }

  /** Returns the path for a file of the partition, in a folder whose name says nothing. */
  private Path addPartition(Table table, Format format, String... values) throws Exception {
    Path location = Files.createTempDirectory(folder, "part [x]");
    StorageDescriptor storage = storage(format, table.getSd().getCols(), location);
    metastore
        .handler()
        .add_partition(
            new Partition(
                List.of(values), "default", table.getTableName(), 0, 0, storage, new HashMap<>()));
    return location.resolve("000000_0");
  }

  private static void writeParquet(Path file, String query) throws Exception {
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
        java.sql.Statement statement = duckdb.createStatement()) {
      statement.execute("COPY (" + query + ") TO '" + file + "' (FORMAT parquet)");
    }
  }

  private static void writeOrc(Path file, String struct, long id, String name) throws IOException {
    TypeDescription schema = TypeDescription.fromString(struct);
    VectorizedRowBatch rows = schema.createRowBatch();
    for (Object column : rows.cols) {
      if (column instanceof LongColumnVector longs) {
        longs.vector[0] = id;
      } else {
        ((BytesColumnVector) column).setVal(0, name.getBytes(UTF_8));
      }
    }
    rows.size = 1;
    try (org.apache.orc.Writer writer =
        OrcFile.createWriter(
            new org.apache.hadoop.fs.Path("file:" + file),
            OrcFile.writerOptions(HadoopSettings.configuration(Options.NONE)).setSchema(schema))) {
      writer.addRowBatch(rows);
    }
  }

  @Test
  void textHasHivesSeparatorsNullsAndNesting() throws Exception {
    createText(
        "nested",
        "id int, name string, tags array<string>, m map<string,array<int>>, s struct<a:decimal(4,1),b:date>",
        Map.of(),
        "1^\"a\", b^x,y^k:1;2,j:^1.5,2024-03-01^extra\r\n2^\\N^^^7\n^NULL\n"
            .replace(", ", "\0")
            .replace('^', '\1')
            .replace(',', '\2')
            .replace(':', '\3')
            .replace(';', '\4')
            .replace("\0", ", "));
    assertThat(session.rows("SELECT * FROM lake.`default`.nested"))
        .containsExactly(
            "1|\"a\", b|[x, y]|{k=[1, 2], j=[]}|[1.5, 2024-03-01]",
            "2|null|[]|{}|[7.0, null]",
            "null|NULL|null|null|null");
    assertThat(session.rows("SELECT count(*) FROM lake.default.nested")).containsExactly("3");
  }

  @Test
  void aDeclaredTableReadsByNameAndReportsABadCell() throws Exception {
    createText(
        "escaped",
        "name string, id int",
        Map.of(
            "field.delim",
            ",",
            "escape.delim",
            "\\",
            "serialization.null.format",
            "-",
            "skip.header.line.count",
            "1"),
        "name,id\na\\,b\\\\,1\n-,2\nc,three\n");
    String create =
        "CREATE TABLE t (id BIGINT, name VARCHAR) WITH (type = 'hive', geaflow.dsl.hive.metastore.uris = '"
            + metastore.uri()
            + "', geaflow.dsl.hive.database.name = 'default', geaflow.dsl.hive.table.name = 'Escaped',"
            + " geaflow.dsl.hive.splits.per.partition = 2, geaflow.dsl.ignore.exception = %s); SELECT * FROM t";
    assertThatThrownBy(() -> session.rows(create.formatted(false)))
        .hasMessageContaining("000000_0, line 4: column 'id'");
    assertThat(session.rows(create.formatted(true))).containsExactly("1|a,b\\", "2|null");
    assertThatThrownBy(() -> session.run("INSERT INTO t VALUES (1, 'a')"))
        .hasMessageContaining("cannot be written");
  }

  @Test
  void aLongTextIsReadWhole() throws Exception {
    createText(
        "long_text",
        "id bigint",
        Map.of(),
        IntStream.range(0, 600_000).mapToObj(i -> i + "\r\n").collect(Collectors.joining()));
    assertThat(session.rows("SELECT count(*), sum(id) FROM lake.default.long_text"))
        .containsExactly("600000|179999700000");
  }

  @Test
  void partitionsHaveTheirOwnPlacesFormatsAndAgesAndArePruned() throws Exception {
    Table table =
        describe(
            "mixed", PARQUET, "id bigint, name string, added double", "day date, region string");
    metastore.handler().create_table(table);
    assertThat(session.rows("SELECT * FROM lake.default.mixed")).isEmpty();
    writeParquet(
        addPartition(table, PARQUET, "2024-03-01", "a/b=c%"), "SELECT 'p' AS NAME, 1 AS id");
    writeOrc(addPartition(table, ORC, "2024-03-02", "北"), "struct<name:string,id:int>", 2, "o");
    Path old = addPartition(table, ORC, "2024-03-03", "__HIVE_DEFAULT_PARTITION__");
    writeOrc(old, "struct<_col0:int,_col1:string>", 3, "old");
    Files.createFile(old.resolveSibling("000001_0"));
    Path text = Files.writeString(addPartition(table, TEXT, "2024-03-04", "x"), "4\1t\0010.5\n");
    Files.writeString(text.resolveSibling("_SUCCESS"), "not data");
    assertThat(session.rows("SELECT * FROM lake.default.mixed"))
        .containsExactly(
            "1|p|null|2024-03-01|a/b=c%",
            "2|o|null|2024-03-02|北", "3|old|null|2024-03-03|null", "4|t|0.5|2024-03-04|x");
    assertThat(session.rows("SELECT id FROM lake.default.mixed WHERE region IS NULL"))
        .containsExactly("3");
    assertThat(session.rows("SELECT count(*) FROM lake.default.mixed WHERE added IS NULL"))
        .containsExactly("3");

    Files.move(text.getParent(), folder.resolve("moved"));
    String early = "SELECT id FROM lake.default.mixed WHERE day < DATE '2024-03-03'";
    assertThat(session.rows(early)).containsExactly("1", "2");
    assertThat(String.join("\n", session.rows("EXPLAIN ANALYZE " + early)))
        .contains("2 of 4 partitions, 2 files");
    assertThatThrownBy(() -> session.rows("SELECT * FROM lake.default.mixed"))
        .hasMessageContainingAll("partition day=2024-03-04/region=x", "does not exist");
  }

  @Test
  void aHudiTableIsReadByItsOwnConnector() throws Exception {
    session.run(
        "CREATE TABLE h (id BIGINT PRIMARY KEY, v INT) WITH (type = 'hudi', geaflow.dsl.file.path = 'file:"
            + folder.resolve("synced")
            + "'); INSERT INTO h VALUES (1, 1), (2, 2)");
    String first = session.rows("SELECT max(_hoodie_commit_time) FROM h").get(0);
    Format hudi = new Format(PARQUET.serde(), "org.apache.hudi.hadoop.HoodieParquetInputFormat");
    metastore.handler().create_table(describe("synced", hudi, "id bigint, v int", ""));
    session.run("CREATE GRAPH g (VERTEX n USING lake.default.synced WITH ID(id)); USE GRAPH g");
    assertThat(session.rows("MATCH (a) RETURN a.v")).containsExactly("1", "2");
    session.run("INSERT INTO h VALUES (1, 5)");
    assertThat(session.rows("MATCH (a) RETURN a.v")).containsExactly("2", "5");
    assertThat(session.rows("SELECT * FROM lake.default.synced")).containsExactly("1|5", "2|2");
    assertThat(
            session.rows("SELECT v FROM lake.default.synced FOR SYSTEM_TIME AS OF '" + first + "'"))
        .containsExactly("1", "2");
    assertThat(session.rows("SELECT v FROM TABLE(changes(lake.default.synced, '" + first + "'))"))
        .containsExactly("1", "5");
  }

  @Test
  void aLiveGraphFollowsNewPartitions() throws Exception {
    Table table = describe("growing", TEXT, "id bigint", "batch int");
    metastore.handler().create_table(table);
    session.run("CREATE GRAPH g (VERTEX n USING lake.default.growing WITH ID(id)); USE GRAPH g");
    Files.writeString(addPartition(table, TEXT, "1"), "10\n");
    assertThat(session.rows("MATCH (a) RETURN a.id, a.batch")).containsExactly("10|1");
    Files.writeString(addPartition(table, TEXT, "2"), "20\n");
    assertThat(session.rows("MATCH (a) RETURN a.id, a.batch")).containsExactly("10|1", "20|2");
  }

  @Test
  void whatCannotBeReadRightIsRefusedByName() throws Exception {
    Table acid = describe("acid", ORC, "id int", "");
    acid.setTableType("MANAGED_TABLE");
    acid.setParameters(
        new HashMap<>(Map.of("transactional", "true", "transactional_properties", "insert_only")));
    Table delta = describe("delta", PARQUET, "id int", "");
    delta.putToParameters("spark.sql.sources.provider", "delta");
    Map<Table, String> refused =
        Map.of(
            acid,
            "transactional (ACID)",
            delta,
            "provider delta",
            describe("regex", new Format("com.example.RegexSerDe", TEXT.input()), "id int", ""),
            "SerDe com.example.RegexSerDe",
            describe("sequence", new Format(TEXT.serde(), "a.SequenceFormat"), "id int", ""),
            "input format a.SequenceFormat",
            describe("either", ORC, "u uniontype<int,string>", ""),
            "'u' of type uniontype");
    for (Map.Entry<Table, String> entry : refused.entrySet()) {
      String name = entry.getKey().getTableName();
      metastore.handler().create_table(entry.getKey().deepCopy());
      assertThatThrownBy(() -> session.rows("SELECT * FROM lake.default." + name))
          .hasMessageContainingAll("default." + name, entry.getValue(), "[UNSUPPORTED]");
    }
  }

  @Test
  void aCatalogIsListedAndDropped() throws Exception {
    createText("listed", "id int", Map.of(), "1\n");
    assertThat(session.rows("USE INSTANCE other; SHOW CATALOGS")).containsExactly("lake");
    assertThat(session.rows("SHOW DATABASES FROM lake")).containsExactly("default");
    assertThat(session.rows("SHOW TABLES FROM lake.default")).contains("listed");
    assertThat(session.rows("DESCRIBE lake.default.listed")).containsExactly("id|INT");
    assertThat(
            session.rows(
                "CREATE VIEW v AS SELECT listed.id FROM LAKE.default.Listed; SELECT * FROM v"))
        .containsExactly("1");
    Map.of(
            "SELECT * FROM lake.default.listd", "Did you mean 'listed'?",
            "SELECT * FROM lake.defualt.listed", "unknown Hive database 'defualt'",
            "SELECT * FROM laek.default.listed", "unknown catalog 'laek'",
            "SELECT * FROM lake.default.listed FOR SYSTEM_TIME AS OF '2024-01-01'",
                "not a Hudi table",
            "CREATE CATALOG c WITH (type = 'file')", "no catalog to attach",
            "CREATE CATALOG c WITH (type = 'hive')", "metastore.uris' is missing")
        .forEach(
            (script, words) ->
                assertThatThrownBy(() -> session.run(script)).hasMessageContaining(words));
    assertThat(session.rows("DROP CATALOG lake; SHOW CATALOGS")).isEmpty();
  }

  @Test
  void aServerThatHangsUpIsNamedOrPassedOver() throws Exception {
    try (ServerSocket broken = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      Thread hangUp =
          new Thread(
              () ->
                  assertThatCode(
                          () -> {
                            broken.accept().close();
                            broken.accept().close();
                          })
                      .doesNotThrowAnyException());
      hangUp.start();
      String uri = "thrift://127.0.0.1:" + broken.getLocalPort();
      assertThatThrownBy(() -> session.run(catalog(uri) + "SHOW DATABASES FROM lake"))
          .hasMessageContaining("cannot use the Hive metastore at " + uri);
      assertThat(session.rows(catalog(uri + ", " + metastore.uri()) + "SHOW DATABASES FROM lake"))
          .containsExactly("default");
      hangUp.join();
    }
  }
}
