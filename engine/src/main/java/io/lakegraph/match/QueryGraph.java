package io.lakegraph.match;

import io.lakegraph.data.Type;
import io.lakegraph.expr.Call;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.function.Functions;
import io.lakegraph.graph.Direction;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.match.GraphPattern.Link;
import io.lakegraph.match.GraphPattern.Mode;
import io.lakegraph.match.GraphPattern.PathPattern;
import io.lakegraph.match.GraphPattern.Repetition;
import io.lakegraph.match.GraphPattern.Selector;
import io.lakegraph.match.GraphPattern.Step;
import io.lakegraph.plan.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A pattern with its written order taken away: vertices, single edges between them, stretches that
 * need a path search, and conditions. Each symbol has a number, so that a set of them is a bit set.
 */
final class QueryGraph {
  /** The number that stands for all the columns of the input that are no part of the pattern. */
  static final int INPUT = 0;

  /** One edge of the pattern. No other edge has its symbol. */
  static final class Edge {
    final Symbol symbol;
    final Symbol from;
    final Symbol to;
    final Direction direction;

    Edge(Symbol symbol, Symbol from, Symbol to, Direction direction) {
      this.symbol = symbol;
      this.from = from;
      this.to = to;
      this.direction = direction;
    }

    Symbol other(Symbol end) {
      return end.equals(from) ? to : from;
    }
  }

  final List<Edge> edges = new ArrayList<>();
  final List<Stretch> stretches = new ArrayList<>();
  final List<Expr> conditions = new ArrayList<>();

  /** Conditions that follow from the others, and serve only to look vertices up. */
  final List<Expr> implied = new ArrayList<>();

  private final GraphSnapshot graph;
  private final Map<Symbol, List<Edge>> edgesAt = new LinkedHashMap<>();
  private final Map<Symbol, Integer> numbers = new HashMap<>();
  private final Set<Symbol> taken;

  QueryGraph(Match match, Collection<Symbol> needed) {
    graph = match.graph();
    addSymbol(new Symbol("input", Type.BOOLEAN));
    List<Symbol> bound = match.input().outputs();
    taken = new HashSet<>(bound);
    match.conditions().forEach(condition -> conditions.addAll(Exprs.conjuncts(condition)));
    Set<Symbol> read = Exprs.symbols(conditions);
    read.addAll(needed);
    List<PathPattern> plain = new ArrayList<>();
    for (PathPattern path : match.pattern().paths()) {
      if (isPlain(path, read)) {
        plain.add(path);
        addRepetitions(path);
      } else {
        addStretch(path);
      }
    }
    plain.forEach(this::addSteps);
    conditions.replaceAll(QueryGraph::comparingVertices);
    for (Stretch stretch : stretches) {
      stretch.requireShared(edgesAt.keySet(), stretches);
    }
    for (Stretch stretch : stretches) {
      stretch.sharedVertices().forEach(this::addVertex);
    }
  }

  Set<Symbol> vertices() {
    return edgesAt.keySet();
  }

  /** A loop is listed once. */
  List<Edge> edgesAt(Symbol vertex) {
    return edgesAt.getOrDefault(vertex, List.of());
  }

  int size() {
    return numbers.size();
  }

  /** The symbol's number, or {@link #INPUT} if it is no part of the pattern. */
  int number(Symbol symbol) {
    return numbers.getOrDefault(symbol, INPUT);
  }

  BitSet numbers(Collection<Symbol> symbols) {
    BitSet set = new BitSet();
    for (Symbol symbol : symbols) {
      set.set(number(symbol));
    }
    return set;
  }

  /** The symbols of each part that shares none with the rest. */
  List<BitSet> components() {
    List<BitSet> parts = new ArrayList<>();
    for (Symbol vertex : vertices()) {
      List<Symbol> star = new ArrayList<>(List.of(vertex));
      edgesAt(vertex).forEach(edge -> star.add(edge.symbol));
      merge(parts, numbers(star));
    }
    for (Stretch stretch : stretches) {
      merge(parts, numbers(Plans.concat(stretch.defined(), stretch.required())));
    }
    return parts;
  }

  private static void merge(List<BitSet> parts, BitSet added) {
    for (Iterator<BitSet> others = parts.iterator(); others.hasNext(); ) {
      BitSet other = others.next();
      if (other.intersects(added)) {
        added.or(other);
        others.remove();
      }
    }
    parts.add(added);
  }

  /** Ids of one label are equal when their vertices are, which is known without reading them. */
  private static Expr comparingVertices(Expr condition) {
    if (condition instanceof Call call && (call.is("=") || call.is("<>"))) {
      Expr left = ElementColumn.identified(call.arguments().get(0));
      Expr right = ElementColumn.identified(call.arguments().get(1));
      if (left != null && right != null && left.type().equals(right.type())) {
        return Functions.call(call.function().name(), left, right);
      }
    }
    return condition;
  }

  /** Whether the path says no more than its links do, each alone, and conditions on them. */
  private static boolean isPlain(PathPattern path, Set<Symbol> read) {
    boolean fixed = true;
    for (Link link : path.links()) {
      fixed &= link instanceof Step;
    }
    return path.selector() == Selector.ALL
        && (path.path() == null || !read.contains(path.path()))
        && (fixed || path.mode() == Mode.WALK);
  }

  private void addRepetitions(PathPattern path) {
    Symbol before = path.start();
    for (Link link : path.links()) {
      if (link instanceof Repetition) {
        addStretch(
            new PathPattern(
                before, List.of(link), Mode.WALK, Selector.ALL, path.count(), null, List.of()));
      }
      before = link.to();
    }
  }

  private void addStretch(PathPattern path) {
    // A condition on the ends alone holds for all the paths that a selector chooses among, or none.
    Set<Symbol> inner = new Stretch(path).inner();
    List<Expr> inside = new ArrayList<>();
    for (Expr condition : Exprs.conjuncts(Exprs.and(path.conditions()))) {
      boolean moves =
          Exprs.isDeterministic(condition) && Collections.disjoint(Exprs.symbols(condition), inner);
      (moves ? conditions : inside).add(condition);
    }
    Stretch stretch = new Stretch(path.withConditions(inside));
    stretches.add(stretch);
    addVertex(path.start());
    addVertex(stretch.end());
    stretch.defined().forEach(this::addSymbol);
    taken.addAll(stretch.defined());
  }

  private void addSteps(PathPattern path) {
    conditions.addAll(path.conditions());
    List<Symbol> pathVertices = new ArrayList<>(List.of(path.start()));
    List<Symbol> pathEdges = new ArrayList<>();
    addVertex(path.start());
    for (Link link : path.links()) {
      addVertex(link.to());
      if (link instanceof Step step) {
        pathEdges.add(addEdge(pathVertices.get(pathVertices.size() - 1), step));
      }
      pathVertices.add(link.to());
    }
    switch (path.mode()) {
      case WALK -> {}
      case TRAIL -> requireDifferent(pathEdges, false);
      case SIMPLE -> requireDifferent(pathVertices, true);
      case ACYCLIC -> requireDifferent(pathVertices, false);
    }
  }

  private void requireDifferent(List<Symbol> elements, boolean endsMayMeet) {
    for (int i = 0; i < elements.size(); i++) {
      int end = endsMayMeet && i == 0 ? elements.size() - 1 : elements.size();
      for (int j = i + 1; j < end; j++) {
        conditions.add(Functions.call("<>", elements.get(i), elements.get(j)));
      }
    }
  }

  /** An edge that is bound elsewhere is matched anew, between the ends that it is known to have. */
  private Symbol addEdge(Symbol from, Step step) {
    Symbol symbol = step.edge();
    if (!taken.add(symbol)) {
      symbol = symbol.copy();
      conditions.add(Functions.call("=", symbol, step.edge()));
      Expr source = Elements.source(graph, step.edge());
      Expr target = Elements.target(graph, step.edge());
      implied.add(Functions.call("in", from, source, target));
      implied.add(Functions.call("in", step.to(), source, target));
    }
    Edge edge = new Edge(symbol, from, step.to(), step.direction());
    edges.add(edge);
    addSymbol(symbol);
    edgesAt(from).add(edge);
    if (!step.to().equals(from)) {
      edgesAt(step.to()).add(edge);
    }
    return symbol;
  }

  private void addVertex(Symbol vertex) {
    addSymbol(vertex);
    edgesAt.putIfAbsent(vertex, new ArrayList<>());
  }

  private void addSymbol(Symbol symbol) {
    numbers.putIfAbsent(symbol, numbers.size());
  }
}
