package io.lakegraph.store;

import static io.lakegraph.store.Graphs.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.graph.Direction;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.graph.Label;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens a warehouse that format 1 wrote. The archive is never regenerated. */
class FormatCompatibilityTest {
  private static final Label.Edge VISITS =
      Graphs.edge(
          "visits",
          Type.BIGINT,
          "person",
          "place",
          new Field("key", Type.VARCHAR),
          new Field("cost", Type.DOUBLE),
          new Field("tips", Type.array(Type.decimal(6, 2))));
  private static final Label.Vertex PLACE =
      new Label.Vertex("place", List.of(new Field("id", Type.BIGINT)), 0, true);

  @TempDir Path folder;

  /** The archive has 300 of these, of which a second statement renamed the first. */
  private static List<Object> person(long i) {
    return row(i * i, i == 0 ? "renamed" : "name" + i % 7);
  }

  /** The archive has 400 of these, so the last 100 have a missing end. */
  private static List<Object> visit(long i) {
    return row(
        i * i,
        i % 9,
        "visit" + i,
        i % 50 == 0 ? Math.PI : i / 4.0,
        i % 3 == 0 ? null : List.of(BigDecimal.valueOf(i, 2)));
  }

  private static List<List<Object>> rows(int count, Function<Long, List<Object>> row) {
    return LongStream.range(0, count).boxed().map(row).toList();
  }

  @Test
  void formatOneIsReadAndWrittenTo() throws IOException {
    try (ZipInputStream archive =
        new ZipInputStream(getClass().getResourceAsStream("/store/format-1.zip"))) {
      for (ZipEntry entry = archive.getNextEntry(); entry != null; entry = archive.getNextEntry()) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(archive, file);
      }
    }
    assertThat(Graphs.insert(Warehouse.open(folder), Graphs.PERSON, List.of(person(300))))
        .contains("1 added");
    try (WarehouseSnapshot snapshot = Warehouse.open(folder).snapshot()) {
      GraphSnapshot graph = snapshot.graph("g");
      assertThat(snapshot.entries()).containsEntry("key", "text");
      assertThat(Graphs.scan(graph, Graphs.PERSON, false))
          .containsExactlyInAnyOrderElementsOf(rows(301, FormatCompatibilityTest::person));
      assertThat(Graphs.scan(graph, VISITS, false))
          .containsExactlyInAnyOrderElementsOf(rows(400, FormatCompatibilityTest::visit));
      assertThat(Graphs.scan(graph, PLACE, false)).hasSize(9);
      assertThat(graph.adjacency(0, Direction.IN).size()).isEqualTo(301);
    }
  }
}
