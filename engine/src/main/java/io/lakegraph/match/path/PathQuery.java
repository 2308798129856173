package io.lakegraph.match.path;

import io.lakegraph.expr.Symbol;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.match.GraphPattern;
import io.lakegraph.match.GraphPattern.Link;
import io.lakegraph.match.GraphPattern.Mode;
import io.lakegraph.match.GraphPattern.PathPattern;
import io.lakegraph.match.GraphPattern.Repetition;
import io.lakegraph.match.GraphPattern.Selector;
import io.lakegraph.match.GraphPattern.Step;
import java.util.List;

/** What a search has to find, and by which method. Workers share it. */
final class PathQuery {
  /** Up to this length, listing restricted paths is cheaper than proving which ends have one. */
  private static final int LONGEST_LISTED_FOR_ENDS = 6;

  /** The three searches. */
  enum Method {
    ENUMERATION,
    FRONTIER,
    BEST_FIRST
  }

  final GraphSnapshot graph;
  final PathPattern pattern;
  final List<Symbol> inputs;
  final List<Symbol> added;
  final Automaton automaton;
  final Method method;

  /** The most edges that a match can have; {@link GraphPattern#UNBOUNDED} if there is no limit. */
  final int maxLength;

  /** How many of the best paths are kept for each end, unless all those of one length are. */
  final int count;

  final boolean keepsAllShortest;

  /** Whether "best" means cheapest. */
  final boolean weighted;

  /** Whether COST expressions are evaluated. */
  final boolean costed;

  final boolean needsPath;
  final boolean needsEdges;

  /** Whether the outputs show nothing of a path but its end. */
  final boolean endsOnly;

  /** Whether one match settles an input row. */
  final boolean firstMatchSuffices;

  PathQuery(
      GraphSnapshot graph,
      PathPattern pattern,
      List<Symbol> inputs,
      List<Symbol> added,
      boolean duplicatesMatter) {
    this.graph = graph;
    this.pattern = pattern;
    this.inputs = inputs;
    this.added = added;
    maxLength = maxLength(pattern);
    needsPath = pattern.path() != null && added.contains(pattern.path());
    endsOnly = List.of(pattern.end()).containsAll(added);
    firstMatchSuffices = !duplicatesMatter && added.isEmpty();
    Selector selector = pattern.selector();
    boolean anyPathWillDo =
        !duplicatesMatter
            && (endsOnly
                || (selector == Selector.ALL && pattern.mode() == Mode.WALK && !needsPath));
    boolean counted = selector == Selector.SHORTEST || selector == Selector.CHEAPEST;
    count = !counted ? 1 : anyPathWillDo ? Math.min(1, pattern.count()) : pattern.count();
    keepsAllShortest = selector == Selector.ALL_SHORTEST && !anyPathWillDo;
    weighted = selector == Selector.CHEAPEST && hasCost(pattern);
    costed = weighted || (needsPath && hasCost(pattern));
    automaton =
        new Automaton(
            new MoveCompiler(graph, pattern, inputs, costed),
            inputs,
            added,
            anyPathWillDo && !endsOnly ? added : List.of());
    method = choose(selector != Selector.ALL, anyPathWillDo);
    needsEdges =
        needsPath
            || costed
            || automaton.bindsEdges()
            || pattern.mode() == Mode.TRAIL
            || (pattern.mode() != Mode.WALK && method == Method.BEST_FIRST);
  }

  private Method choose(boolean selects, boolean anyPathWillDo) {
    if (!selects && !anyPathWillDo) {
      return Method.ENUMERATION;
    }
    if (count == 1 && !keepsAllShortest && !costed && repeatsOneIndependentStep()) {
      return Method.FRONTIER;
    }
    boolean listed =
        !selects && pattern.mode() != Mode.WALK && maxLength <= LONGEST_LISTED_FOR_ENDS;
    return listed ? Method.ENUMERATION : Method.BEST_FIRST;
  }

  /** Whether a path's vertex is all there is to its state, so that a bit can say it was seen. */
  private boolean repeatsOneIndependentStep() {
    Repetition repetition = automaton.repetitionAt(0);
    return automaton.accepting() == 1
        && repetition != null
        && repetition.min() <= 1
        && automaton.stateSlots(0).length == 0
        && automaton.move(0).condition() == null;
  }

  /** Whether complete paths with one end compete, whatever else they show. */
  boolean selectsByEndAlone() {
    return automaton.stateSlots(automaton.accepting()).length == 0;
  }

  /** The input's column for the far end, or -1. */
  int endColumn() {
    return inputs.indexOf(pattern.end());
  }

  private static int maxLength(PathPattern pattern) {
    long length = 0;
    for (Link link : pattern.links()) {
      length +=
          link instanceof Repetition repetition
              ? (long) repetition.max() * repetition.steps().size()
              : 1;
    }
    return (int) Math.min(length, GraphPattern.UNBOUNDED);
  }

  private static boolean hasCost(PathPattern pattern) {
    for (Link link : pattern.links()) {
      for (Step step :
          link instanceof Repetition repetition ? repetition.steps() : List.of((Step) link)) {
        if (step.cost() != null) {
          return true;
        }
      }
    }
    return false;
  }
}
