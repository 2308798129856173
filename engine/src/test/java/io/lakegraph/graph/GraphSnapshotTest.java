package io.lakegraph.graph;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

class GraphSnapshotTest {
  private static final GraphSchema SCHEMA =
      new GraphSchema(
          List.of(
              new Label.Vertex(
                  "person",
                  List.of(new Field("id", Type.BIGINT), new Field("name", Type.VARCHAR)),
                  0)),
          List.of(
              new Label.Edge(
                  "knows",
                  List.of(
                      new Field("a", Type.BIGINT),
                      new Field("b", Type.BIGINT),
                      new Field("w", Type.DOUBLE)),
                  0,
                  1,
                  null,
                  null,
                  Label.NO_COLUMN,
                  Label.NO_COLUMN)));

  @Test
  void listsOnlyEdgesWithBothEndsAndLoopsOnce() {
    GraphSnapshot graph =
        new TestGraph(SCHEMA)
            .add("person", 10, "a")
            .add("person", 2_000_000, "b")
            .add("knows", 2_000_000, 10, 1.0)
            .add("knows", 10, 9, 2.0)
            .add("knows", 10, 10, 3.0)
            .build();
    int a = graph.lookup(0, 10L);
    int b = graph.lookup(0, 2_000_000L);

    assertThat(graph.lookup(0, 9L)).isEqualTo(-1);
    assertThat(graph.vertexColumn(0, 1, new int[] {b}, 1).get(0)).isEqualTo("b");
    assertThat(graph.edges(0).count()).isEqualTo(3);
    assertThat(graph.adjacency(0, Direction.OUT).neighbors()).containsExactly(a, a);
    assertThat(graph.adjacency(0, Direction.BOTH).degree(a)).isEqualTo(2);
    Adjacency incoming = graph.adjacency(0, Direction.IN);
    assertThat(incoming.neighbors()).containsExactly(a, b);
    assertThat(graph.edges(0).column(2, incoming.ordinals(), 2).get(1)).isEqualTo(1.0);
    assertThat(graph.edges(0).statistics().sumOfSquaredInDegrees()).isEqualTo(4);
  }
}
