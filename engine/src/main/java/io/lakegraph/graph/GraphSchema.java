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
