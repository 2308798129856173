package io.lakegraph.graph;

import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A vertex label or an edge type, with its columns as declared, keys included. */
public sealed interface Label {
  /** Stands for a column that an edge type does not declare. */
  int NO_COLUMN = -1;

  String name();

  List<Field> columns();

  /** The column that identifies an element; an edge label need not have one. */
  int idColumn();

  /**
   * The label of vertices. An implied one has only its id column and is never written: its vertices
   * exist for as long as an edge names them.
   */
  record Vertex(String name, List<Field> columns, int idColumn, boolean implied) implements Label {
    public Vertex(String name, List<Field> columns, int idColumn) {
      this(name, columns, idColumn, false);
    }

    public Type idType() {
      return columns.get(idColumn).type();
    }
  }

  /** The label of edges. An end with no label finds its id in any. */
  record Edge(
      String name,
      List<Field> columns,
      int sourceColumn,
      int targetColumn,
      @Nullable String sourceLabel,
      @Nullable String targetLabel,
      int idColumn,
      int timestampColumn)
      implements Label {}
}
