package io.lakegraph.graph;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The labels of a graph. A label's number is its position in its list. */
public record GraphSchema(List<Label.Vertex> vertices, List<Label.Edge> edges) {
  /** The vertex labels, then the edge labels. */
  public List<Label> labels() {
    List<Label> all = new ArrayList<>(vertices);
    all.addAll(edges);
    return all;
  }

  public List<String> labelNames() {
    return labels().stream().map(Label::name).toList();
  }

  /** The position of a label among those of its kind, found by name; -1 if there is none. */
  public int numberOf(Label label) {
    return indexOf(label instanceof Label.Vertex ? vertices : edges, label.name());
  }

  /** The number of the vertex label with this name in any letter case, or -1. */
  public int vertexLabel(String name) {
    return indexOf(vertices, name);
  }

  /** The number of the edge label with this name in any letter case, or -1. */
  public int edgeLabel(String name) {
    return indexOf(edges, name);
  }

  private static int indexOf(List<? extends Label> labels, String name) {
    for (int i = 0; i < labels.size(); i++) {
      if (labels.get(i).name().equalsIgnoreCase(name)) {
        return i;
      }
    }
    return -1;
  }

  /** The label with this name in any letter case. */
  public @Nullable Label find(String name) {
    for (Label label : labels()) {
      if (label.name().equalsIgnoreCase(name)) {
        return label;
      }
    }
    return null;
  }
}
