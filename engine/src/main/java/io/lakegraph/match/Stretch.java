package io.lakegraph.match;

import io.lakegraph.data.Type;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.match.GraphPattern.Link;
import io.lakegraph.match.GraphPattern.PathPattern;
import io.lakegraph.match.GraphPattern.Repetition;
import io.lakegraph.match.GraphPattern.Selector;
import io.lakegraph.match.GraphPattern.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A path pattern that is searched as a whole, from one of its ends. */
final class Stretch {
  /** Stands for the stretch among the symbols that a plan has bound; it is never a column. */
  final Symbol marker = new Symbol("path", Type.BOOLEAN);

  final PathPattern path;
  private final Set<Symbol> defined = new LinkedHashSet<>();
  private final Set<Symbol> required = new LinkedHashSet<>();
  private final Set<Symbol> vertices = new LinkedHashSet<>();
  private final Set<Symbol> repeated = new HashSet<>();
  private final Set<Symbol> shared = new LinkedHashSet<>();

  Stretch(PathPattern path) {
    this.path = path;
    List<Expr> expressions = new ArrayList<>(path.conditions());
    Set<Symbol> previous = new HashSet<>();
    vertices.add(path.start());
    Set<Symbol> ahead = new LinkedHashSet<>();
    for (Link link : path.links()) {
      int known = expressions.size();
      if (link instanceof Repetition repetition) {
        repeated.add(repetition.start());
        repetition.steps().forEach(step -> add(step, repeated, expressions));
        expressions.addAll(repetition.conditions());
        previous.addAll(repetition.previous().values());
      } else {
        add((Step) link, defined, expressions);
      }
      // A link can read the vertex that it leads to only as the variable of an earlier pattern.
      if (vertices.add(link.to())
          && link instanceof Repetition
          && Exprs.symbols(expressions.subList(known, expressions.size())).contains(link.to())) {
        ahead.add(link.to());
      }
    }
    defined.addAll(vertices);
    defined.addAll(repeated);
    defined.add(marker);
    if (path.path() != null) {
      defined.add(path.path());
    }
    required.addAll(Exprs.symbols(expressions));
    required.removeAll(defined);
    required.removeAll(previous);
    required.addAll(ahead);
  }

  private static void add(Step step, Set<Symbol> symbols, List<Expr> expressions) {
    symbols.add(step.edge());
    symbols.add(step.to());
    if (step.cost() != null) {
      expressions.add(step.cost());
    }
  }

  Symbol end() {
    return path.links().isEmpty() ? path.start() : path.links().get(path.links().size() - 1).to();
  }

  /** The symbols that are bound after the search. */
  List<Symbol> defined() {
    return List.copyOf(defined);
  }

  /** The symbols that it defines, but for its ends. */
  Set<Symbol> inner() {
    Set<Symbol> inner = new HashSet<>(defined);
    inner.remove(path.start());
    inner.remove(end());
    return inner;
  }

  /** Whether the search may apply a condition of the match itself, to give up on a path early. */
  boolean canApply(Condition condition) {
    return path.selector() == Selector.ALL
        && condition.isDeterministic
        && !condition.symbols.contains(path.path())
        && !Collections.disjoint(condition.symbols, inner())
        && Collections.disjoint(condition.symbols, repeated);
  }

  /** The symbols, besides one end, that must be bound before it. */
  Set<Symbol> required() {
    return required;
  }

  /** The inner vertices that {@link #requireShared} found. */
  Set<Symbol> sharedVertices() {
    return shared;
  }

  /**
   * A selector chooses among the paths through a bound inner vertex. So that the order of matching
   * cannot change its choice, an inner vertex that another path has too is always bound first.
   */
  void requireShared(Set<Symbol> outerVertices, List<Stretch> all) {
    if (path.selector() == Selector.ALL) {
      return;
    }
    for (Symbol vertex : vertices) {
      boolean elsewhere = outerVertices.contains(vertex);
      for (Stretch other : all) {
        elsewhere |= !other.equals(this) && other.vertices.contains(vertex);
      }
      if (elsewhere && !vertex.equals(path.start()) && !vertex.equals(end())) {
        shared.add(vertex);
        required.add(vertex);
      }
    }
  }
}
