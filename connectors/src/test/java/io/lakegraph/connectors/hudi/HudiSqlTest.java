package io.lakegraph.connectors.hudi;

import static io.lakegraph.connectors.hudi.TestTable.BY_TS;
import static io.lakegraph.connectors.hudi.TestTable.ID_TS_V;
import static io.lakegraph.connectors.hudi.TestTable.MERGE_ON_READ;
import static io.lakegraph.connectors.hudi.TestTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegraph.session.Session;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What scripts see of Hudi tables. */
class HudiSqlTest {
  @TempDir Path folder;

  private List<List<Object>> query(String columns, String script) {
    try (Session session = Session.open(folder.resolve("warehouse"))) {
      String table =
          "CREATE TABLE t "
              + columns
              + " WITH (type = 'hudi', geaflow.dsl.file.path = 'file:"
              + folder
              + "/t');";
      return session.query(table + script).rows();
    }
  }

  @Test
  void aFilterSeesMergedRowsOnly() {
    TestTable table = new TestTable(folder.resolve("t"), ID_TS_V, MERGE_ON_READ, BY_TS);
    table.upsert(row(1L, 2L, 1L));
    String first = table.upsert(row(1L, 1L, 0L));
    assertThat(query("", "SELECT * FROM t WHERE v = 0")).isEmpty();
    String second = table.upsert(row(1L, 3L, 0L));
    assertThat(query("(V INT, ID INT)", "SELECT * FROM t WHERE v = 0"))
        .containsExactly(row(0L, 1L));
    assertThat(query("", "SELECT * FROM t WHERE v = 1")).isEmpty();
    assertThat(query("(v INT)", "SELECT * FROM TABLE(changes(t, '" + first + "')) ORDER BY v"))
        .containsExactly(row(0L, "update_after", second), row(1L, "update_before", second));
  }

  @Test
  void withNoColumnListAnInsertTakesTheStoredColumnsOrElseTheQuerys() {
    query("", "INSERT INTO t SELECT 1 AS id, 'a' AS name; SELECT 1");
    assertThat(query("", "INSERT INTO t VALUES (2, 'b'); SELECT name FROM t ORDER BY id"))
        .containsExactly(row("a"), row("b"));
  }

  @Test
  void theRowThatLoadsAVertexIsTheLatestByOrderingFieldThenCommitThenPartition() {
    TestTable table =
        new TestTable(folder.resolve("t"), ID_TS_V, BY_TS, "hoodie.table.partition.fields=v")
            .partitionedBy(record -> "p" + record.get(2));
    table.upsert(row(1L, 9L, 1L), row(2L, 5L, 3L), row(3L, 5L, 3L), row(3L, 5L, 1L));
    table.upsert(row(1L, 8L, 2L), row(2L, 5L, 2L));
    String script =
        """
        CREATE GRAPH g (VERTEX n (id BIGINT ID, v BIGINT)) WITH (storeType = 'memory');
        INSERT INTO g.n SELECT id, v FROM t;
        USE GRAPH g;
        MATCH (a:n) RETURN a.id, a.v ORDER BY a.id
        """;
    assertThat(query("", script)).containsExactly(row(1L, 1L), row(2L, 2L), row(3L, 3L));
  }
}
