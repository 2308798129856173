package io.lakegraph.match;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.match.GraphPattern.Link;
import io.lakegraph.match.GraphPattern.Mode;
import io.lakegraph.match.GraphPattern.PathPattern;
import io.lakegraph.match.GraphPattern.Repetition;
import io.lakegraph.match.GraphPattern.Selector;
import io.lakegraph.match.GraphPattern.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Listing the walks of an unbounded quantifier fails at a cycle. So that this depends on the
 * matches and not on where the planner starts, the rest of the pattern is matched first, with one
 * shortest path standing for the walks. They are then listed between ends that belong to a match.
 */
final class EndsFirst {
  private EndsFirst() {}

  /** A match with the same rows whose input is the planned first part; null if none is needed. */
  static @Nullable Match rewrite(
      Match match, Collection<Symbol> needed, Demand demand, double inputRows) {
    Set<Symbol> read = Exprs.symbols(match.conditions());
    read.addAll(needed);
    List<PathPattern> first = new ArrayList<>();
    List<PathPattern> last = new ArrayList<>();
    Set<Symbol> deferred = new HashSet<>();
    for (PathPattern path : match.pattern().paths()) {
      boolean isListed = demand != Demand.EXISTENCE || read.contains(path.path());
      if (isListed && mayNeverEnd(match.graph(), path)) {
        last.add(path);
        split(path, first, deferred);
      } else {
        first.add(path);
      }
    }
    if (last.isEmpty()) {
      return null;
    }
    Set<Symbol> outputs = new LinkedHashSet<>(match.input().outputs());
    for (PathPattern path : first) {
      Stretch stretch = new Stretch(path);
      if (!Collections.disjoint(stretch.required(), deferred)) {
        return null;
      }
      stretch.defined().stream()
          .filter(symbol -> symbol.type().refersToGraph())
          .forEach(outputs::add);
    }
    outputs.removeAll(deferred);
    List<Expr> early = new ArrayList<>(Exprs.conjuncts(Exprs.and(match.conditions())));
    List<Expr> late = new ArrayList<>(early);
    early.removeIf(
        term -> !Exprs.isDeterministic(term) || !outputs.containsAll(Exprs.symbols(term)));
    late.removeAll(early);
    Match ends =
        new Match(
            match.input(), match.graph(), new GraphPattern(first), early, List.copyOf(outputs));
    return new Match(
        MatchPlanner.plan(ends, inputRows),
        match.graph(),
        new GraphPattern(last),
        late,
        match.outputs());
  }

  /** Adds a path for each link, and gathers the symbols that only the whole walk can give. */
  private static void split(PathPattern path, List<PathPattern> parts, Set<Symbol> deferred) {
    Symbol before = path.start();
    for (Link link : path.links()) {
      Selector selector = link instanceof Step ? Selector.ALL : Selector.SHORTEST;
      PathPattern part =
          new PathPattern(before, List.of(link), Mode.WALK, selector, 1, null, List.of());
      if (link instanceof Repetition) {
        deferred.addAll(new Stretch(part).inner());
      }
      parts.add(part);
      before = link.to();
    }
    if (path.path() != null) {
      deferred.add(path.path());
    }
  }

  /** A condition between rounds is taken to end the walks, as rising time does. */
  private static boolean mayNeverEnd(GraphSnapshot graph, PathPattern path) {
    if (path.mode() != Mode.WALK
        || path.selector() != Selector.ALL
        || !path.conditions().isEmpty()) {
      return false;
    }
    List<Repetition> repetitions =
        path.links().stream()
            .filter(Repetition.class::isInstance)
            .map(Repetition.class::cast)
            .toList();
    return repetitions.stream()
            .allMatch(repetition -> Exprs.isDeterministic(Exprs.and(repetition.conditions())))
        && repetitions.stream()
            .anyMatch(
                repetition ->
                    repetition.max() == GraphPattern.UNBOUNDED
                        && repetition.previous().isEmpty()
                        && Cycles.arePossible(graph, repetition.steps()));
  }
}
