package io.lakegraph.store;

import static io.lakegraph.store.Graphs.FRIENDS;
import static io.lakegraph.store.Graphs.KNOWS;
import static io.lakegraph.store.Graphs.PERSON;
import static io.lakegraph.store.Graphs.insert;
import static io.lakegraph.store.Graphs.row;
import static io.lakegraph.store.Graphs.scan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.graph.Direction;
import io.lakegraph.graph.GraphSchema;
import io.lakegraph.graph.Label;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GraphWriteTest {
  @TempDir Path folder;

  private int walkableEdges(Warehouse warehouse) {
    try (WarehouseSnapshot snapshot = warehouse.snapshot()) {
      return snapshot.graph("g").adjacency(0, Direction.OUT).size();
    }
  }

  @Test
  void summariesCountEachKindOfRow() {
    Warehouse warehouse = Graphs.create(folder, FRIENDS, 2);
    assertThat(insert(warehouse, PERSON, List.of(row(1, "a"), row(1, "b"), row(2, "c"))))
        .isEqualTo("g.person: 2 added, 0 replaced, 1 merged as duplicates");
    assertThat(scan(warehouse, PERSON)).containsExactlyInAnyOrder(row(1L, "b"), row(2L, "c"));
    List<List<Object>> edges = List.of(row(1, 2, 0.5), row(1, 2, 0.5), row(1, 9, 1.0));
    assertThat(insert(warehouse, KNOWS, edges))
        .isEqualTo("g.knows: 3 added, 0 replaced, 0 merged as duplicates, 1 with a missing end");
    assertThat(walkableEdges(warehouse)).isEqualTo(2);
    assertThat(insert(warehouse, PERSON, List.of(row(2, "d"), row(9, "e"))))
        .isEqualTo("g.person: 1 added, 1 replaced, 0 merged as duplicates");
    assertThat(walkableEdges(warehouse)).isEqualTo(3);
    assertThat(insert(warehouse, KNOWS, edges))
        .contains("0 added", "3 already stored", "0 with a missing end");
    assertThat(Graphs.overwrite(warehouse, KNOWS, edges.subList(0, 1)))
        .contains("1 added", "3 overwritten");
  }

  @Test
  void theMostRecentRowWinsThenTheLast() {
    Warehouse warehouse = Graphs.create(folder, FRIENDS, 1);
    List<List<Object>> rows =
        List.of(row(1, "a", 5), row(1, "b", 7), row(1, "c", 7), row(1, "d", 6), row(1, "e", null));
    Graphs.write(
        warehouse,
        EdgeConflict.FAIL,
        write ->
            Graphs.feed(
                write.insert(PERSON, false, List.of(Type.INT)),
                List.of(Type.BIGINT, Type.VARCHAR, Type.INT),
                rows));
    assertThat(scan(warehouse, PERSON)).containsExactly(row(1L, "c"));
  }

  @Test
  void differentEdgesBetweenTheSameEndsNameTheCures() {
    Warehouse warehouse = Graphs.create(folder, FRIENDS, 1);
    insert(warehouse, KNOWS, List.of(row(1, 2, 0.5)));
    assertThatThrownBy(() -> insert(warehouse, KNOWS, List.of(row(3, 4, 1.0), row(1, 2, 0.7))))
        .hasMessageContainingAll(
            "g.knows already has an edge from 1 to 2",
            "INSERT OVERWRITE g.knows",
            "ID or TIMESTAMP",
            "edge.conflict");
    assertThat(scan(Warehouse.open(folder), KNOWS)).containsExactly(row(1L, 2L, 0.5));
  }

  @Test
  void anIdInTwoLabelsFailsOnlyOnceAnUnlabelledEndNamesIt() {
    Label.Vertex course = new Label.Vertex("course", PERSON.columns(), 0);
    Warehouse warehouse =
        Graphs.create(folder, new GraphSchema(List.of(PERSON, course), List.of(KNOWS)), 1);
    insert(warehouse, PERSON, List.of(row(1, "a"), row(2, "b")));
    insert(warehouse, course, List.of(row(1, "math")));
    assertThatThrownBy(() -> insert(warehouse, KNOWS, List.of(row(2, 1, 0.0))))
        .hasMessageContainingAll(
            "the id 1 in column 'dst' of g.knows", "dst FROM course DESTINATION ID");
    insert(warehouse, KNOWS, List.of(row(2, 2, 0.0)));
    assertThatThrownBy(() -> insert(warehouse, course, List.of(row(2, "art"))))
        .hasMessageContaining("src FROM person SOURCE ID");
  }

  @Test
  void aNullIdNamesItsRow() {
    Warehouse warehouse = Graphs.create(folder, FRIENDS, 1);
    assertThatThrownBy(() -> insert(warehouse, PERSON, List.of(row(1, "a"), row(null, "Ann"))))
        .hasMessageContaining("the id column 'id' of g.person is NULL in the row (NULL, 'Ann')");
    assertThatThrownBy(() -> insert(warehouse, KNOWS, List.of(row(1, null, 2.5))))
        .hasMessageContaining("'dst' of g.knows is NULL in the row (1, NULL, 2.5)");
    assertThat(scan(warehouse, PERSON)).isEmpty();
  }

  @Test
  void anUpdateKeepsTheId() {
    Warehouse warehouse = Graphs.create(folder, FRIENDS, 1);
    insert(warehouse, PERSON, List.of(row(1, "a")));
    List<Type> types = List.of(Type.BIGINT, Type.BIGINT, Type.VARCHAR);
    assertThatThrownBy(
            () ->
                Graphs.write(
                    warehouse,
                    EdgeConflict.FAIL,
                    write -> Graphs.feed(write.update(PERSON), types, List.of(row(0, 5, "b")))))
        .hasMessageContaining("UPDATE cannot change the id 1 of g.person to 5");
  }

  @Test
  void edgesNeedNoVertexLabelAndFindOneThatIsAddedLater() {
    Warehouse warehouse = Graphs.create(folder, new GraphSchema(List.of(), List.of(KNOWS)), 3);
    insert(warehouse, KNOWS, List.of(row(1, 2, 0.5), row(1, 1L << 40, 0.5)));
    Label.Vertex narrow = new Label.Vertex("narrow", List.of(new Field("id", Type.INT)), 0);
    Graphs.change(
        warehouse,
        transaction ->
            transaction.alterGraph("g", new GraphSchema(List.of(narrow), List.of(KNOWS))));
    insert(warehouse, narrow, List.of(row(2), row(1)));
    assertThat(walkableEdges(Warehouse.open(folder))).isEqualTo(1);
    assertThat(scan(warehouse, KNOWS))
        .containsExactlyInAnyOrder(row(1L, 2L, 0.5), row(1L, 1L << 40, 0.5));
  }

  @Test
  void schemasThatCannotWorkAreRefused() {
    Warehouse warehouse = Graphs.create(folder, FRIENDS, 1);
    Label.Vertex retyped =
        new Label.Vertex(
            "person", List.of(new Field("id", Type.BIGINT), new Field("name", Type.INT)), 0);
    Map<String, GraphSchema> refused =
        Map.of(
            "the type of column 'name'", new GraphSchema(List.of(retyped), List.of()),
            "is VARCHAR, but the ids of vertex 'person' are BIGINT",
                withEdge(Graphs.edge("e", Type.VARCHAR, null, null)),
            "names the vertex label 'city'", withEdge(Graphs.edge("e", Type.BIGINT, "city", null)),
            "the key columns of label 'knows'",
                withEdge(Graphs.edge("knows", Type.BIGINT, "person", null)),
            "cannot have the type ARRAY<INT>",
                withEdge(Graphs.edge("e", Type.array(Type.INT), null, null)));
    refused.forEach(
        (message, schema) ->
            assertThatThrownBy(
                    () ->
                        Graphs.change(
                            warehouse, transaction -> transaction.alterGraph("g", schema)))
                .hasMessageContaining(message));
  }

  private static GraphSchema withEdge(Label.Edge edge) {
    return new GraphSchema(List.of(PERSON), List.of(edge));
  }

  @Test
  void manyTextIdsAndAHubSurviveReopening() {
    Label.Vertex account = new Label.Vertex("account", List.of(new Field("id", Type.VARCHAR)), 0);
    Label.Edge pays =
        Graphs.edge("pays", Type.VARCHAR, null, null, new Field("cents", Type.BIGINT));
    Warehouse warehouse =
        Graphs.create(folder, new GraphSchema(List.of(account), List.of(pays)), 3);
    Random random = new Random(7);
    // Enough ids that some of them share a 32-bit checksum.
    List<List<Object>> accounts =
        IntStream.range(0, 200_000)
            .mapToObj(i -> row(new UUID(random.nextLong(), random.nextLong()).toString()))
            .toList();
    List<List<Object>> payments = new ArrayList<>();
    for (long i = 0; i < 150_000; i++) {
      Object from =
          i % 2 == 0
              ? accounts.get(0).get(0)
              : accounts.get(random.nextInt(accounts.size())).get(0);
      payments.add(
          row(
              from,
              i % 1000 == 0 ? "gone" + i : accounts.get(random.nextInt(30_000)).get(0),
              i % 5));
    }
    assertThat(insert(warehouse, account, accounts)).contains("200000 added", "0 merged");
    assertThat(insert(warehouse, pays, payments))
        .contains("150000 added", "150 with a missing end");
    Warehouse reopened = Warehouse.open(folder);
    assertThat(insert(reopened, pays, payments)).contains("0 added", "150000 already stored");
    assertThat(Graphs.bag(scan(reopened, pays)).equals(Graphs.bag(payments))).isTrue();
    assertThat(walkableEdges(reopened)).isEqualTo(149_850);
  }
}
