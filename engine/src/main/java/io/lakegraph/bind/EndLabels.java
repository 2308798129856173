package io.lakegraph.bind;

import io.lakegraph.graph.Direction;
import io.lakegraph.graph.GraphSchema;
import io.lakegraph.graph.Label;
import io.lakegraph.sql.PatternSyntax;
import io.lakegraph.sql.PatternSyntax.Arrow;
import io.lakegraph.sql.PatternSyntax.Chain;
import io.lakegraph.sql.PatternSyntax.Element;
import io.lakegraph.sql.PatternSyntax.Repeated;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Narrows the labels of a pattern's elements to those that the edges' declared ends allow, so that
 * a variable with no label has the properties and types of what it can match. It reads no data: a
 * statement means the same whatever the graph holds.
 */
final class EndLabels {
  private final GraphSchema schema;
  private final Function<Element, Set<String>> labels;
  private boolean changed;

  /** The function gives the set that is narrowed, the same one for each use of a variable. */
  EndLabels(GraphSchema schema, Function<Element, Set<String>> labels) {
    this.schema = schema;
    this.labels = labels;
  }

  void narrow(List<Chain> chains) {
    do {
      changed = false;
      chains.forEach(this::narrow);
    } while (changed);
  }

  /** What is inside a quantifier is left alone, since a search would check it in every round. */
  private void narrow(Chain chain) {
    for (int i = 0; i < chain.connectors().size(); i++) {
      Set<String> left = labels.apply(chain.vertices().get(i));
      Set<String> right = labels.apply(chain.vertices().get(i + 1));
      if (chain.connectors().get(i) instanceof Arrow arrow) {
        narrow(left, labels.apply(arrow.element()), arrow.direction(), right);
      } else if (chain.connectors().get(i) instanceof Repeated repeated && repeated.min() > 0) {
        List<PatternSyntax.Connector> steps = repeated.chain().connectors();
        if (!steps.isEmpty()) {
          narrowAlone(left, (Arrow) steps.get(0), false);
          narrowAlone(right, (Arrow) steps.get(steps.size() - 1), true);
        }
      }
    }
  }

  private void narrowAlone(Set<String> vertex, Arrow arrow, boolean follows) {
    boolean wasChanged = changed;
    int before = vertex.size();
    narrow(
        vertex,
        new HashSet<>(labels.apply(arrow.element())),
        follows ? arrow.direction().reversed() : arrow.direction(),
        new HashSet<>(schema.labelNames()));
    changed = wasChanged || vertex.size() < before;
  }

  private void narrow(Set<String> left, Set<String> edge, Direction direction, Set<String> right) {
    Set<String> lefts = new HashSet<>();
    Set<String> rights = new HashSet<>();
    Set<String> edges = new HashSet<>();
    for (Label.Edge label : schema.edges()) {
      for (Direction way : List.of(Direction.OUT, Direction.IN)) {
        Set<String> from =
            allowed(left, way == Direction.OUT ? label.sourceLabel() : label.targetLabel());
        Set<String> to =
            allowed(right, way == Direction.OUT ? label.targetLabel() : label.sourceLabel());
        if (edge.contains(label.name())
            && direction != way.reversed()
            && !from.isEmpty()
            && !to.isEmpty()) {
          lefts.addAll(from);
          rights.addAll(to);
          edges.add(label.name());
        }
      }
    }

    keep(left, lefts);
    keep(right, rights);
    keep(edge, edges);
  }

  /** An element that nothing fits keeps its labels, and so the properties that the query names. */
  private void keep(Set<String> possible, Set<String> fitting) {
    if (!Collections.disjoint(possible, fitting)) {
      changed |= possible.retainAll(fitting);
    }
  }

  private static Set<String> allowed(Set<String> vertex, @Nullable String declared) {
    return declared == null ? vertex : vertex.contains(declared) ? Set.of(declared) : Set.of();
  }
}
