package io.lakegraph.match;

import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.function.Functions;
import io.lakegraph.graph.Direction;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.match.GraphPattern.Mode;
import io.lakegraph.match.RandomGraph.Arc;
import io.lakegraph.match.RandomGraph.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A random pattern with conditions, and its matches found by trying every assignment. */
final class RandomPattern {
  private static final int MOST_ASSIGNMENTS = 3000;

  /** A condition as the engine gets it, and as the oracle tests it. */
  private record Check(Expr expr, Predicate<Map<Symbol, Object>> test) {}

  final List<Symbol> vertices = new ArrayList<>();
  final List<Symbol> edges = new ArrayList<>();
  private final List<GraphPattern.PathPattern> paths = new ArrayList<>();
  private final List<Check> checks = new ArrayList<>();
  private final Random random;
  private final GraphSnapshot graph;

  RandomPattern(Random random, GraphSnapshot graph) {
    this.random = random;
    this.graph = graph;
    for (int left = 1 + random.nextInt(6) / 3 + random.nextInt(5) / 4; left > 0; left--) {
      addPath(random.nextInt(paths.isEmpty() ? 6 : 3));
    }
    for (int left = random.nextInt(4); left > 0; left--) {
      checks.add(check());
    }
  }

  GraphPattern pattern() {
    return new GraphPattern(paths);
  }

  List<Expr> conditions() {
    return checks.stream().map(Check::expr).toList();
  }

  <T> T any(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  private void addPath(int length) {
    Symbol start = vertex(paths.isEmpty() ? 0 : 75);
    List<GraphPattern.Link> links = new ArrayList<>();
    for (int i = 0; i < length; i++) {
      Symbol to = i == length - 1 && random.nextInt(3) == 0 ? start : vertex(15);
      links.add(new GraphPattern.Step(edge(), any(List.of(Direction.values())), to, null));
    }
    Mode mode = random.nextInt(5) == 0 ? any(List.of(Mode.values())) : Mode.WALK;
    paths.add(
        new GraphPattern.PathPattern(
            start, links, mode, GraphPattern.Selector.ALL, 1, null, List.of()));
  }

  private Symbol vertex(int percentReused) {
    if (random.nextInt(100) < percentReused) {
      return any(vertices);
    }
    List<String> all = RandomGraph.VERTEX_LABELS;
    List<String> labels = any(List.of(all, all, all, all.subList(0, 1), all.subList(0, 2)));
    vertices.add(new Symbol("v" + vertices.size(), Type.inGraph(Kind.VERTEX, "g", labels)));
    return vertices.get(vertices.size() - 1);
  }

  private Symbol edge() {
    if (!edges.isEmpty() && random.nextInt(30) == 0) {
      return any(edges);
    }
    List<String> all = List.of("rr", "free", "rg", "gb");
    List<String> labels = all.subList(0, any(List.of(1, 1, 1, 2, 3, 4, 4)));
    edges.add(new Symbol("e" + edges.size(), Type.inGraph(Kind.EDGE, "g", labels)));
    return edges.get(edges.size() - 1);
  }

  private Check check() {
    Symbol one = any(vertices);
    Symbol other = any(vertices);
    long value = random.nextInt(5);
    Expr id = Elements.id(graph, one);
    Expr size = Elements.property(graph, one, "size");
    return switch (random.nextInt(edges.isEmpty() ? 7 : 8)) {
      case 0 -> new Check(call("=", id, Literal.of(value)), m -> node(m, one).id() == value);
      case 1 ->
          new Check(
              call("in", id, Literal.of(value), Literal.of(1)),
              m -> node(m, one).id() == value || node(m, one).id() == 1);
      case 2, 3 ->
          new Check(
              call("<=", size, Literal.of(value)),
              m -> node(m, one).size() != null && node(m, one).size() <= value);
      case 4, 5 -> new Check(call("<>", one, other), m -> !m.get(one).equals(m.get(other)));
      case 6 ->
          new Check(
              call("=", size, Elements.id(graph, other)),
              m -> Objects.equals(node(m, one).size(), node(m, other).id()));
      default -> {
        Symbol edge = any(edges);
        yield new Check(
            call(">", Elements.property(graph, edge, "serial"), Literal.of(4 * value)),
            m -> ((Arc) m.get(edge)).serial() > 4 * value);
      }
    };
  }

  private static Expr call(String name, Expr... arguments) {
    return Functions.call(name, arguments);
  }

  private static Node node(Map<Symbol, Object> match, Symbol vertex) {
    return (Node) match.get(vertex);
  }

  /** Empty if there are too many to try. */
  Optional<List<Map<Symbol, Object>>> matches(RandomGraph data) {
    List<Map<Symbol, Object>> found = List.of(Map.of());
    for (GraphPattern.PathPattern path : paths) {
      found =
          extend(
              found, (match, out) -> data.nodes.forEach(n -> assign(match, path.start(), n, out)));
      Symbol from = path.start();
      for (GraphPattern.Link link : path.links()) {
        if (found.size() > MOST_ASSIGNMENTS) {
          return Optional.empty();
        }
        Symbol before = from;
        found =
            extend(found, (match, out) -> walk(data, match, before, (GraphPattern.Step) link, out));
        from = link.to();
      }
      if (found.size() > MOST_ASSIGNMENTS) {
        return Optional.empty();
      }
      found = found.stream().filter(match -> obeysMode(path, match)).toList();
    }
    return Optional.of(
        found.stream().filter(m -> checks.stream().allMatch(c -> c.test.test(m))).toList());
  }

  private static List<Map<Symbol, Object>> extend(
      List<Map<Symbol, Object>> matches,
      BiConsumer<Map<Symbol, Object>, Consumer<Map<Symbol, Object>>> step) {
    return matches.stream().mapMulti(step).limit(MOST_ASSIGNMENTS + 1).toList();
  }

  private static void walk(
      RandomGraph data,
      Map<Symbol, Object> match,
      Symbol from,
      GraphPattern.Step step,
      Consumer<Map<Symbol, Object>> out) {
    for (Arc arc : data.arcs) {
      boolean forward = step.direction() != Direction.IN && match.get(from) == arc.from();
      boolean backward = step.direction() != Direction.OUT && match.get(from) == arc.to();
      Node to = forward ? arc.to() : arc.from();
      if ((forward || backward) && to != null) {
        assign(match, step.edge(), arc, longer -> assign(longer, step.to(), to, out));
      }
    }
  }

  private static void assign(
      Map<Symbol, Object> match, Symbol symbol, Object element, Consumer<Map<Symbol, Object>> out) {
    String label = element instanceof Node node ? node.label() : ((Arc) element).label();
    if (symbol.type().labels().contains(label) && match.getOrDefault(symbol, element) == element) {
      Map<Symbol, Object> longer = new HashMap<>(match);
      longer.put(symbol, element);
      out.accept(longer);
    }
  }

  private static boolean obeysMode(GraphPattern.PathPattern path, Map<Symbol, Object> match) {
    List<Object> nodes = new ArrayList<>(List.of(match.get(path.start())));
    List<Object> arcs = new ArrayList<>();
    for (GraphPattern.Link link : path.links()) {
      nodes.add(match.get(link.to()));
      arcs.add(match.get(((GraphPattern.Step) link).edge()));
    }
    if (path.mode() == Mode.SIMPLE && nodes.lastIndexOf(nodes.get(0)) == arcs.size()) {
      nodes.remove(0);
    }
    List<Object> unique = path.mode() == Mode.TRAIL ? arcs : nodes;
    return path.mode() == Mode.WALK || Set.copyOf(unique).size() == unique.size();
  }
}
