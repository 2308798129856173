package io.lakegraph.match;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.function.Functions;
import io.lakegraph.match.GraphPattern.Link;
import io.lakegraph.match.GraphPattern.PathPattern;
import io.lakegraph.match.GraphPattern.Repetition;
import io.lakegraph.match.GraphPattern.Step;
import io.lakegraph.plan.Plans;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes short repetitions out as single edges, which can be ordered, closed and counted as a path
 * search cannot.
 *
 * <pre>
 *   (a)-&gt;{1,2}(b)   becomes   (a)-&gt;(b)   and   (a)-&gt;()-&gt;(b)
 * </pre>
 */
final class Unrolling {
  private static final int MOST_STEPS = 8;

  private final Match match;
  private final List<PathPattern> paths;
  private final List<Expr> conditions;

  private Unrolling(Match match, List<PathPattern> paths) {
    this.match = match;
    this.paths = new ArrayList<>(paths);
    this.conditions = new ArrayList<>(match.conditions());
  }

  /** At most so many matches whose rows, together, are this one's. */
  static List<Match> variants(Match match, Collection<Symbol> needed, int most) {
    List<PathPattern> paths = match.pattern().paths();
    for (int p = 0; p < paths.size(); p++) {
      List<Link> links = paths.get(p).links();
      for (int i = 0; i < links.size(); i++) {
        if (links.get(i) instanceof Repetition repetition
            && repetition.max() <= MOST_STEPS / repetition.steps().size()
            && repetition.min() <= repetition.max()
            && repetition.max() - repetition.min() < most
            && canUnroll(match, needed, paths.get(p), repetition)) {
          int lengths = repetition.max() - repetition.min() + 1;
          List<Match> variants = new ArrayList<>();
          for (int rounds = repetition.min(); rounds <= repetition.max(); rounds++) {
            Match unrolled = new Unrolling(match, paths).unroll(p, i, rounds);
            variants.addAll(variants(unrolled, needed, most / lengths));
          }
          return variants;
        }
      }
    }
    return List.of(match);
  }

  /** The rounds get symbols of their own, so nothing outside may read the repetition's. */
  private static boolean canUnroll(
      Match match, Collection<Symbol> needed, PathPattern path, Repetition repetition) {
    List<Expr> outside = Plans.concat(match.conditions(), needed);
    for (PathPattern other : match.pattern().paths()) {
      outside.addAll(other.conditions());
      for (Link link : other.links()) {
        if (!link.equals(repetition)) {
          outside.addAll(expressions(link));
        }
      }
    }
    Set<Symbol> read = Exprs.symbols(outside);
    Set<Symbol> own = new HashSet<>(List.of(repetition.start()));
    repetition.steps().forEach(step -> own.addAll(List.of(step.edge(), step.to())));
    return path.selector() == GraphPattern.Selector.ALL
        && path.mode() == GraphPattern.Mode.WALK
        && !read.contains(path.path())
        && own.size() == 1 + 2 * repetition.steps().size()
        && Collections.disjoint(read, own)
        && Exprs.isDeterministic(Exprs.and(repetition.conditions()));
  }

  private static List<Expr> expressions(Link link) {
    List<Expr> expressions = new ArrayList<>();
    if (link instanceof Repetition repetition) {
      expressions.addAll(repetition.conditions());
      repetition.steps().forEach(step -> expressions.addAll(expressions(step)));
    } else if (link instanceof Step step && step.cost() != null) {
      expressions.add(step.cost());
    }
    return expressions;
  }

  /** Cuts the path at the repetition, and puts the rounds between the two pieces. */
  private Match unroll(int pathIndex, int linkIndex, int rounds) {
    PathPattern path = paths.remove(pathIndex);
    List<Link> links = path.links();
    Repetition repetition = (Repetition) links.get(linkIndex);
    conditions.addAll(path.conditions());
    addPath(path.start(), links.subList(0, linkIndex));
    addPath(repetition.to(), links.subList(linkIndex + 1, links.size()));
    Symbol at = linkIndex == 0 ? path.start() : links.get(linkIndex - 1).to();
    if (rounds == 0) {
      conditions.add(Functions.call("=", repetition.to(), at));
    }
    Map<Symbol, Symbol> before = Map.of();
    Symbol end = repetition.steps().get(repetition.steps().size() - 1).to();
    for (int round = 1; round <= rounds; round++) {
      Symbol next = round == rounds ? repetition.to() : end.copy();
      before = addRound(repetition, at, next, before);
      at = next;
    }
    return new Match(
        match.input(), match.graph(), new GraphPattern(paths), conditions, match.outputs());
  }

  /** Gives what stands for each of the repetition's symbols in this round. */
  private Map<Symbol, Symbol> addRound(
      Repetition repetition, Symbol from, Symbol to, Map<Symbol, Symbol> roundBefore) {
    Map<Symbol, Symbol> names = new HashMap<>();
    rename(repetition.start(), from, names);
    List<Link> links = new ArrayList<>();
    for (Step step : repetition.steps()) {
      Symbol edge = step.edge().copy();
      Symbol vertex = links.size() + 1 == repetition.steps().size() ? to : step.to().copy();
      rename(step.edge(), edge, names);
      rename(step.to(), vertex, names);
      links.add(new Step(edge, step.direction(), vertex, null));
    }
    addPath(from, links);
    roundBefore.forEach(
        (symbol, name) -> {
          Symbol previous = repetition.previous().get(symbol);
          if (previous != null) {
            names.put(previous, name);
          }
        });
    for (Expr condition : repetition.conditions()) {
      if (!roundBefore.isEmpty()
          || Collections.disjoint(Exprs.symbols(condition), repetition.previous().values())) {
        conditions.add(Exprs.substitute(condition, names));
      }
    }
    return names;
  }

  private void rename(Symbol symbol, Symbol name, Map<Symbol, Symbol> names) {
    names.put(symbol, name);
    if (!symbol.type().labels().containsAll(name.type().labels())) {
      conditions.add(Elements.hasLabel(match.graph(), name, symbol.type().labels()));
    }
  }

  private void addPath(Symbol start, List<Link> links) {
    paths.add(
        new PathPattern(
            start, links, GraphPattern.Mode.WALK, GraphPattern.Selector.ALL, 1, null, List.of()));
  }
}
