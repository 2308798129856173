package io.lakegraph.connectors.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.catalog.Catalog;
import io.lakegraph.catalog.Definition;
import io.lakegraph.catalog.SecretFiles;
import io.lakegraph.connectors.hudi.LiveSession;
import io.lakegraph.store.Warehouse;
import io.lakegraph.store.WarehouseSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a warehouse keeps of the credentials in definitions. No statement here connects. */
class StoredSecretsTest {
  private static final String TABLE =
      "CREATE TABLE t WITH (type = 'jdbc', geaflow.dsl.jdbc.password = '%s');";

  @TempDir Path warehouse;

  private List<String> run(String script) {
    try (LiveSession session = new LiveSession(warehouse)) {
      return session.rows(script);
    }
  }

  private List<Path> filesWith(String secret) throws IOException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> all = Files.walk(warehouse)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        if (Files.readString(file, ISO_8859_1).contains(secret)) {
          found.add(file);
        }
      }
    }
    return found;
  }

  @Test
  void everyFormOfSecretIsInAnOwnerOnlyFileAlone() throws IOException {
    String keys = "geaflow.file.persistent.config.json = '{\"fs.s3a.secret.key\": \"hunter2\"}'";
    run(
        TABLE.formatted("hunter2")
            + "CREATE TABLE a WITH (type = 'jdbc', geaflow.dsl.jdbc.url = 'jdbc:x://127.0.0.1/d?password=hunter2');"
            + "CREATE TABLE b WITH (type = 'jdbc', geaflow.dsl.jdbc.url = 'jdbc:oracle:thin:u/hunter2@127.0.0.1');"
            + ("CREATE TABLE c WITH (type = 'hudi', " + keys + ");")
            + ("CREATE CATALOG d WITH (type = 'hive', geaflow.dsl.hive.metastore.uris = 'thrift://127.0.0.1', "
                + keys
                + ");")
            + "SET geaflow.dsl.jdbc.password = 'hunter2'; CREATE TABLE e WITH (type = 'jdbc');"
            + "CREATE TABLE needs_none WITH (type = 'file'); CREATE TEMPORARY TABLE f WITH (type = 'jdbc')");
    assertThat(filesWith("hunter2")).hasSize(6);
    for (Path file : filesWith("hunter2")) {
      assertThat(file).hasParent(warehouse.resolve("secrets"));
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void aLaterSessionGetsTheSecretBack() {
    run(TABLE.formatted(" a''=\\n图#"));
    Catalog catalog = new Catalog(new SecretFiles(warehouse));
    try (WarehouseSnapshot snapshot = Warehouse.open(warehouse).snapshot()) {
      catalog.refresh(snapshot.entries());
    }
    assertThat(catalog.find(Definition.Section.RELATION, "t").secrets())
        .isEqualTo(Map.of(JdbcConnector.PASSWORD, " a'=\n图#"));
  }

  @Test
  void theFileLastsAsLongAsItsDefinition() throws IOException {
    run(TABLE.formatted("hunter2"));
    List<Path> first = filesWith("hunter2");
    run(TABLE.formatted("hunter2"));
    assertThat(filesWith("hunter2")).isEqualTo(first);
    run(TABLE.formatted("hunter3"));
    assertThat(filesWith("hunter")).hasSize(1).isEqualTo(filesWith("hunter3"));
    run("DROP TABLE t");
    assertThat(filesWith("hunter")).isEmpty();
  }

  @Test
  void withoutTheFileOnlyUsingTheTableFails() throws IOException {
    run(TABLE.formatted("hunter2"));
    Files.delete(filesWith("hunter2").get(0));
    assertThat(run("SHOW TABLES")).containsExactly("t");
    assertThatThrownBy(() -> run("SELECT * FROM t")).hasMessageContaining("the credentials of 't'");
    assertThat(run("DROP TABLE t; SHOW TABLES")).isEmpty();
  }
}
