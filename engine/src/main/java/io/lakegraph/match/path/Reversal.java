package io.lakegraph.match.path;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.match.GraphPattern.Link;
import io.lakegraph.match.GraphPattern.PathPattern;
import io.lakegraph.match.GraphPattern.Repetition;
import io.lakegraph.match.GraphPattern.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a path pattern round, so that it can be searched from its far end. */
final class Reversal {
  private final Set<Symbol> defined;

  private Reversal(PathPattern pattern) {
    defined = PathSearch.symbols(pattern);
    for (Link link : pattern.links()) {
      if (link instanceof Repetition repetition) {
        defined.addAll(repetition.previous().values());
      }
    }
  }

  /** Null if a condition or cost reads something that would come too late. */
  static @Nullable PathPattern of(PathPattern pattern) {
    List<Link> links = new Reversal(pattern).reverse(pattern.start(), pattern.links());
    return links == null
        ? null
        : new PathPattern(
            pattern.end(),
            links,
            pattern.mode(),
            pattern.selector(),
            pattern.count(),
            pattern.path(),
            pattern.conditions(),
            !pattern.backward());
  }

  private @Nullable List<Link> reverse(Symbol start, List<? extends Link> links) {
    List<Link> reversed = new ArrayList<>();
    Symbol from = start;
    for (Link link : links) {
      Link turned =
          link instanceof Step step ? reverse(from, step) : reverse(from, (Repetition) link);
      if (turned == null) {
        return null;
      }
      reversed.add(0, turned);
      from = link.to();
    }
    return reversed;
  }

  private @Nullable Step reverse(Symbol from, Step step) {
    Expr cost = step.cost();
    return cost == null || readsOnly(cost, List.of(from, step.edge(), step.to()))
        ? new Step(step.edge(), step.direction().reversed(), from, cost)
        : null;
  }

  private @Nullable Repetition reverse(Symbol from, Repetition repetition) {
    List<Link> steps = reverse(repetition.start(), repetition.steps());
    if (steps == null) {
      return null;
    }
    List<Expr> conditions = new ArrayList<>();
    for (Expr condition : repetition.conditions()) {
      Expr turned = reverse(condition, repetition);
      if (turned == null) {
        return null;
      }
      conditions.add(turned);
    }
    Map<Symbol, Symbol> previous = new LinkedHashMap<>(repetition.previous());
    return new Repetition(
        repetition.steps().get(steps.size() - 1).to(),
        steps.stream().map(Step.class::cast).toList(),
        conditions,
        previous,
        repetition.min(),
        repetition.max(),
        from,
        repetition.position());
  }

  /** In a condition between two rounds, the rounds change places. */
  private @Nullable Expr reverse(Expr condition, Repetition repetition) {
    Set<Symbol> own = PathSearch.chainSymbols(repetition);
    if (readsOnly(condition, own)) {
      return condition;
    }
    Map<Symbol, Symbol> swapped = new HashMap<>(repetition.previous());
    repetition.previous().forEach((current, previous) -> swapped.put(previous, current));
    boolean readsBothRounds = !Collections.disjoint(Exprs.symbols(condition), own);
    return readsBothRounds && readsOnly(condition, swapped.keySet())
        ? Exprs.substitute(condition, swapped)
        : null;
  }

  /** Whether, of the pattern's symbols, the expression reads no others. */
  private boolean readsOnly(Expr expr, Collection<Symbol> allowed) {
    Set<Symbol> read = Exprs.symbols(expr);
    read.retainAll(defined);
    return allowed.containsAll(read);
  }
}
