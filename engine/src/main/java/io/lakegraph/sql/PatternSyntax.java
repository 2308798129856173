package io.lakegraph.sql;

import io.lakegraph.error.Position;
import io.lakegraph.graph.Direction;
import io.lakegraph.match.GraphPattern;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Graph patterns as written. */
public interface PatternSyntax {
  /** A label expression. */
  sealed interface Labels {}

  /** One label. */
  record OneLabel(Name name) implements Labels {}

  /** {@code %}, or no label expression at all. */
  record AnyLabel() implements Labels {}

  /** {@code !labels}. */
  record NotLabels(Labels labels) implements Labels {}

  /** {@code a & b} or {@code a | b}. */
  record CombinedLabels(boolean isAnd, List<Labels> terms) implements Labels {}

  /** An entry of {@code {name: value}}. */
  record Property(Name name, Expression value) {}

  /** What stands inside a vertex's parentheses or an edge's brackets. */
  record Element(
      @Nullable Name variable,
      Labels labels,
      List<Property> properties,
      @Nullable Expression where,
      @Nullable Expression cost,
      Position at) {
    static Element anonymous(Position at) {
      return new Element(null, new AnyLabel(), List.of(), null, null, at);
    }

    boolean isBlank() {
      return equals(anonymous(at));
    }

    Element alsoWhere(Expression condition) {
      Expression both =
          where == null
              ? condition
              : new Expression.Junction(true, List.of(where, condition), condition.at());
      return new Element(variable, labels, properties, both, cost, at);
    }
  }

  /** What leads from one vertex to the next. */
  sealed interface Connector {}

  /** An edge. */
  record Arrow(Element element, Direction direction) implements Connector {}

  /** A chain under a quantifier; a quantified edge is a chain of that edge alone. */
  record Repeated(Chain chain, @Nullable Expression where, int min, int max, Position at)
      implements Connector {}

  /** Vertices with one connector between each two. */
  record Chain(List<Element> vertices, List<Connector> connectors) {}

  /** A chain with its path variable, selector and mode. */
  record Route(
      @Nullable Name variable,
      GraphPattern.Selector selector,
      int count,
      GraphPattern.Mode mode,
      Chain chain) {}

  /**
   * Routes joined by {@code |}, which drops duplicates, or {@code |+|}: one flag between each two.
   */
  record Alternatives(List<Route> routes, List<Boolean> dropsDuplicates) {}
}
