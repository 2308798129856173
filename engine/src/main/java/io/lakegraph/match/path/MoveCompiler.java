package io.lakegraph.match.path;

import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.function.Functions;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.match.GraphPattern;
import io.lakegraph.match.GraphPattern.Link;
import io.lakegraph.match.GraphPattern.PathPattern;
import io.lakegraph.match.GraphPattern.Repetition;
import io.lakegraph.match.GraphPattern.Step;
import io.lakegraph.match.path.Move.Action;
import io.lakegraph.match.path.Move.Binding;
import io.lakegraph.match.path.Move.Rounds;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a path pattern into moves between numbered positions, with a slot for every symbol. Each
 * condition goes to the first move after which it has all that it reads.
 *
 * <pre>
 * (a)-[e]->(b) ((x)-[f]->(y)-[g]->(z)){2,5} (c)      0 ─e─► 1 ─stay─► 3
 *                                                         g ▲ │ f
 *                                                           2 ◄
 * </pre>
 */
final class MoveCompiler {
  final List<Move> moves = new ArrayList<>();
  final List<Symbol> slots = new ArrayList<>();

  /**
   * By position: the repetition that it lies in, or null. The last position is the accepting one.
   */
  final List<@Nullable Repetition> repetitions = new ArrayList<>();

  private final GraphSnapshot graph;
  private final boolean backward;
  private final boolean costed;
  private final Set<Symbol> bound;

  MoveCompiler(GraphSnapshot graph, PathPattern pattern, List<Symbol> inputs, boolean costed) {
    this.graph = graph;
    this.costed = costed;
    backward = pattern.backward();
    bound = new HashSet<>(inputs);
    List<Expr> waiting = new ArrayList<>(pattern.conditions());
    for (Link link : pattern.links()) {
      if (link instanceof Step step) {
        int position = repetitions.size();
        repetitions.add(null);
        moves.add(
            walk(
                position,
                position + 1,
                Rounds.UNCHANGED,
                null,
                step,
                new ArrayList<>(),
                waiting,
                Map.of()));
      } else {
        repeat((Repetition) link, waiting);
      }
    }
    repetitions.add(null);
    requireAllPlaced(waiting);
  }

  private void repeat(Repetition repetition, List<Expr> outerConditions) {
    int loop = repetitions.size();
    int exit = moves.size();
    addRound(repetition);
    List<Binding> bindings = new ArrayList<>();
    bind(repetition.to(), Binding.TO, bindings, Map.of());
    // The exit comes first, so that a depth-first search gives short paths before it goes deeper.
    moves.add(
        exit,
        new Move(
            loop,
            repetitions.size(),
            new Rounds(repetition.min(), Integer.MAX_VALUE, 0, 0),
            null,
            null,
            labelsOf(repetition.to()),
            bindings,
            takeReady(outerConditions)));
  }

  private void addRound(Repetition repetition) {
    // Walking backward, the written last round comes first: its values are kept under the chain's
    // symbols, and each round works with copies.
    Map<Symbol, Symbol> inRound = new HashMap<>();
    if (backward) {
      PathSearch.chainSymbols(repetition).forEach(symbol -> inRound.put(symbol, symbol.copy()));
    }
    List<Expr> waiting = new ArrayList<>();
    for (Expr condition : repetition.conditions()) {
      waiting.add(Exprs.substitute(exceptInFirstRound(condition, repetition), inRound));
    }
    List<Binding> bindings = new ArrayList<>();
    for (Map.Entry<Symbol, Symbol> pair : repetition.previous().entrySet()) {
      Symbol current = inRound.getOrDefault(pair.getKey(), pair.getKey());
      bindings.add(new Binding(Action.SET, slot(pair.getValue()), slot(current)));
      bound.add(pair.getValue());
    }
    bind(repetition.start(), Binding.FROM, bindings, inRound);
    int loop = repetitions.size();
    List<Step> steps = repetition.steps();
    for (int i = 0; i < steps.size(); i++) {
      repetitions.add(repetition);
      int to = i + 1 < steps.size() ? loop + i + 1 : loop;
      moves.add(
          i == 0
              ? walk(
                  loop,
                  to,
                  beginning(repetition),
                  labelsOf(repetition.start()),
                  steps.get(0),
                  bindings,
                  waiting,
                  inRound)
              : walk(
                  loop + i,
                  to,
                  Rounds.UNCHANGED,
                  null,
                  steps.get(i),
                  new ArrayList<>(),
                  waiting,
                  inRound));
    }
    requireAllPlaced(waiting);
  }

  /** With no upper bound, counting stops at the lower one, so that later rounds look alike. */
  private static Rounds beginning(Repetition repetition) {
    boolean unbounded = repetition.max() == GraphPattern.UNBOUNDED;
    return new Rounds(0, repetition.max() - 1, 1, unbounded ? repetition.min() : repetition.max());
  }

  private static Expr exceptInFirstRound(Expr condition, Repetition repetition) {
    for (Symbol symbol : Exprs.symbols(condition)) {
      if (repetition.previous().containsValue(symbol)) {
        return Exprs.or(List.of(Functions.call("is null", symbol), condition));
      }
    }
    return condition;
  }

  private Move walk(
      int from,
      int to,
      Rounds rounds,
      @Nullable BitSet fromLabels,
      Step step,
      List<Binding> bindings,
      List<Expr> waiting,
      Map<Symbol, Symbol> inRound) {
    bind(step.edge(), Binding.EDGE, bindings, inRound);
    bind(step.to(), Binding.TO, bindings, inRound);
    Expr cost = costed && step.cost() != null ? Exprs.substitute(step.cost(), inRound) : null;
    if (cost != null && !bound.containsAll(Exprs.symbols(cost))) {
      requireAllPlaced(List.of(cost));
    }
    List<Integer> labels = new ArrayList<>();
    for (String label : step.edge().type().labels()) {
      labels.add(graph.schema().edgeLabel(label));
    }
    Collections.sort(labels);
    Move.Hop hop =
        new Move.Hop(
            inRound.getOrDefault(step.edge(), step.edge()), labels, step.direction(), cost);
    return new Move(
        from, to, rounds, hop, fromLabels, labelsOf(step.to()), bindings, takeReady(waiting));
  }

  private void bind(
      Symbol symbol, int source, List<Binding> bindings, Map<Symbol, Symbol> inRound) {
    Symbol current = inRound.getOrDefault(symbol, symbol);
    bindings.add(
        new Binding(bound.add(current) ? Action.SET : Action.CHECK, slot(current), source));
    if (current != symbol) {
      bound.add(symbol);
      bindings.add(new Binding(Action.SET_IF_EMPTY, slot(symbol), source));
    }
  }

  private int slot(Symbol symbol) {
    if (!slots.contains(symbol)) {
      slots.add(symbol);
    }
    return slots.indexOf(symbol);
  }

  private @Nullable Expr takeReady(List<Expr> waiting) {
    List<Expr> ready = new ArrayList<>();
    for (Expr condition : waiting) {
      if (bound.containsAll(Exprs.symbols(condition))) {
        ready.add(condition);
      }
    }
    waiting.removeAll(ready);
    return ready.isEmpty() ? null : Exprs.and(ready);
  }

  private static void requireAllPlaced(List<Expr> waiting) {
    if (!waiting.isEmpty()) {
      throw new LakegraphException(
          ErrorCode.INVALID_QUERY,
          waiting.get(0) + " reads a variable that the path has not reached at that point",
          "A COST, or a condition under a quantifier, can read only the variables to its left.");
    }
  }

  private @Nullable BitSet labelsOf(Symbol vertex) {
    Set<String> names = vertex.type().labels();
    BitSet allowed = new BitSet();
    for (String name : names) {
      allowed.set(graph.schema().vertexLabel(name));
    }
    return names.size() == graph.schema().vertices().size() ? null : allowed;
  }
}
