package io.lakegraph.connectors.hudi;

import static io.lakegraph.connectors.hudi.TestTable.ID_TS_V;
import static io.lakegraph.connectors.hudi.TestTable.read;
import static io.lakegraph.connectors.hudi.TestTable.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.connector.TableSource;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryTest {
  @TempDir Path folder;

  /** Each change as its type and its row. */
  static List<String> changes(TestTable table, String from, @Nullable String to) {
    return read(new HudiConnector().changes(table.definition(), from, to)).stream()
        .map(row -> row.get(row.size() - 2) + " " + row.subList(0, row.size() - 2))
        .toList();
  }

  private static List<List<Object>> asOf(TestTable table, String point) {
    return read(new HudiConnector().sourceAsOf(table.definition(), point));
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void aSlowWritersCommitIsNotMissed(int version) {
    TestTable table = new TestTable(folder, ID_TS_V, "hoodie.write.table.version=" + version);
    TestTable.Running slow = table.start(List.of(row(1L, 1L, 1L)));
    String quick = table.upsert(row(2L, 2L, 2L));
    assertThat(read(new HudiConnector().changes(table.definition(), "earliest", null)))
        .containsExactly(row(2L, 2L, 2L, "insert", quick));
    slow.commit();
    assertThat(read(new HudiConnector().changes(table.definition(), quick, null)))
        .containsExactly(row(1L, 1L, 1L, "insert", slow.instant()));
    assertThat(changes(table, slow.instant(), null)).isEmpty();
    assertThat(asOf(table, quick)).containsExactly(row(2L, 2L, 2L));
    assertThatThrownBy(() -> changes(table, slow.instant(), quick))
        .hasMessageContaining("comes after");
  }

  @Test
  void takesTimestampsAndRefusesOtherText() {
    TestTable table = new TestTable(folder, ID_TS_V);
    String first = table.upsert(row(1L, 1L, 1L));
    table.upsert(row(1L, 2L, 2L));
    String timestamp =
        first.replaceFirst("(....)(..)(..)(..)(..)(..)(...)", "$1-$2-$3 $4:$5:$6.$7");
    assertThat(asOf(table, timestamp)).containsExactly(row(1L, 1L, 1L));
    assertThat(asOf(table, "2999-01-01")).containsExactly(row(1L, 2L, 2L));
    assertThat(changes(table, "2001-01-01", first)).containsExactly("insert [1, 1, 1]");
    assertThatThrownBy(() -> asOf(table, "2001-01-01"))
        .hasMessageContaining("the earliest readable instant is " + first);
    assertThatThrownBy(() -> asOf(table, "yesterday"))
        .hasMessageContaining("'yesterday' is neither a Hudi instant nor a timestamp");
  }

  @Test
  void partlyCleanedHistoryIsAnErrorNamingTheEarliestReadableInstant() {
    TestTable table =
        new TestTable(
            folder,
            ID_TS_V,
            "hoodie.clean.policy=KEEP_LATEST_FILE_VERSIONS",
            "hoodie.clean.fileversions.retained=2");
    table.upsert(row(1L, 1L, 1L));
    String cleaned = table.upsert(row(2L, 1L, 1L));
    String earliest = table.upsert(row(1L, 2L, 2L));
    table.upsert(row(1L, 3L, 3L));
    try (HoodieJavaWriteClient<?> client = table.client()) {
      client.clean();
    }
    assertThatThrownBy(() -> asOf(table, cleaned))
        .hasMessageContaining("the earliest readable instant is " + earliest);
    assertThatThrownBy(() -> changes(table, cleaned, null))
        .hasMessageContaining("the earliest readable instant is " + earliest);
    assertThat(asOf(table, earliest)).containsExactlyInAnyOrder(row(1L, 2L, 2L), row(2L, 1L, 1L));
  }

  @Test
  void anUndoneCommitIsNoPointInHistory() {
    TestTable table = new TestTable(folder, ID_TS_V);
    table.upsert(row(1L, 1L, 1L));
    String undone = table.upsert(row(1L, 2L, 2L));
    try (HoodieJavaWriteClient<?> client =
        table.with("hoodie.rollback.using.markers=false").client()) {
      client.rollback(undone);
    }
    assertThat(table.read()).containsExactly(row(1L, 1L, 1L));
    assertThatThrownBy(() -> changes(table, undone, null))
        .hasMessageContaining("was undone by the rollback");
  }

  @Test
  void comparesInSharesWhatDoesNotFitInMemory() {
    TestTable table =
        new TestTable(folder, ID_TS_V, "hoodie.parquet.compression.codec=uncompressed");
    String first =
        table.upsertAll(LongStream.range(0, 5_000).mapToObj(id -> row(id, 1L, id)).toList());
    table.upsert(row(7L, 2L, null), row(8L, 1L, 8L));
    table.delete(List.of(9));
    TableSource source = new HudiConnector().changes(table.definition(), first, null);
    assertThat(read(source, List.of("_change_type", "v")))
        .containsExactlyInAnyOrder(
            row("update_before", 7L), row("update_after", null), row("delete", 9L));
    assertThat(source.scanSummary()).doesNotContain("base files 2 of 2");
  }
}
