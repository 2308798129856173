package io.lakegraph.match.path;

import io.lakegraph.graph.Direction;
import io.lakegraph.match.GraphPattern.Mode;
import io.lakegraph.match.path.SmallGraph.Edge;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;

/**
 * A random path pattern, as text and as a matcher that tries every walk. Its vertices are v0, v1
 * and so on, but the last one may be v0 again.
 */
final class RandomPath {
  /** The matcher gives up on longer walks, as there may be no end to them. */
  static final int LONGEST = 9;

  /** A pattern with more matches is not worth checking. */
  static final int MOST_MATCHES = 5000;

  /** What a step asks of its edge. */
  private enum Demand {
    NOTHING(""),
    CHEAP("E.km < 3"),
    LATER("E.ts > PREVIOUS(E).ts"),
    AFTER_NO_DEAR_EDGE("PREVIOUS(E).km < 3"),
    OTHER_TIME_THAN_START("E.ts <> v0.id");

    private final String text;

    Demand(String text) {
      this.text = text;
    }

    boolean holds(Edge edge, Edge previous, int start) {
      return switch (this) {
        case NOTHING -> true;
        case CHEAP -> edge.cost() < 3;
        case LATER -> previous == null || edge.time() > previous.time();
        case AFTER_NO_DEAR_EDGE -> previous == null || previous.cost() < 3;
        case OTHER_TIME_THAN_START -> edge.time() != start;
      };
    }
  }

  private record Step(
      String name, Direction direction, String label, Demand demand, String toLabel) {}

  /** A plain step is a link of one round that is not written with a quantifier. */
  private record Link(List<Step> steps, int min, int max, boolean quantified, String toLabel) {}

  /**
   * One way to match.
   *
   * @param stops the vertex before each link, and the end
   * @param lastEdges each link's last edge, or null
   */
  record Match(
      List<Integer> vertices, List<Edge> edges, List<Integer> stops, List<Edge> lastEdges) {
    int end() {
      return vertices.get(vertices.size() - 1);
    }
  }

  final Mode mode;
  final List<Match> matches = new ArrayList<>();

  /** Whether the matcher gave up on some walk. */
  boolean cutShort;

  private final SmallGraph graph;
  private final List<Link> links = new ArrayList<>();
  private final boolean closed;
  private final boolean avoidsOne;

  RandomPath(SmallGraph graph, Random random) {
    this.graph = graph;
    mode = random.nextBoolean() ? Mode.WALK : List.of(Mode.values()).get(random.nextInt(4));
    closed = random.nextInt(6) == 0;
    avoidsOne = random.nextInt(3) == 0;
    for (int count = random.nextInt(3) == 0 ? 2 + random.nextInt(2) : 1; links.size() < count; ) {
      links.add(link(random, count == 1 || random.nextInt(3) > 0, count == 1));
    }
    for (int vertex = 0; vertex < graph.vertices; vertex++) {
      extend(new Match(List.of(vertex), List.of(), List.of(vertex), List.of()), 0);
    }
  }

  private Link link(Random random, boolean quantified, boolean alone) {
    int min = random.nextInt(5) == 0 ? 2 : random.nextInt(2);
    boolean unbounded = random.nextInt(alone ? 2 : 5) == 0;
    List<Step> steps = new ArrayList<>();
    for (int count = quantified && random.nextInt(5) == 0 ? 2 : 1; steps.size() < count; ) {
      steps.add(
          new Step(
              "e" + links.size() + "_" + steps.size(),
              List.of(Direction.values()).get(random.nextBoolean() ? 0 : random.nextInt(3)),
              random.nextInt(4) == 0 ? ":road" : "",
              random.nextBoolean()
                  ? Demand.NOTHING
                  : Demand.values()[random.nextInt(quantified ? 5 : 2)],
              quantified && random.nextInt(6) == 0 ? ":town" : ""));
    }
    int max = unbounded ? Integer.MAX_VALUE : min + random.nextInt(alone ? 4 : 2);
    String toLabel = !closed && random.nextInt(5) == 0 ? ":town" : "";
    return quantified
        ? new Link(steps, min, max, true, toLabel)
        : new Link(steps, 1, 1, false, toLabel);
  }

  String endName() {
    return closed ? "v0" : "v" + links.size();
  }

  /** The last edge of the first link. */
  String edgeName() {
    return links.get(0).steps.get(links.get(0).steps.size() - 1).name;
  }

  /** An edge costs its km plus the toll, if there is one; otherwise it has no COST. */
  String text(OptionalInt toll) {
    StringBuilder text = new StringBuilder(mode + " (v0)");
    for (int i = 0; i < links.size(); i++) {
      Link link = links.get(i);
      boolean grouped = link.steps.size() > 1 || !link.steps.get(0).toLabel.isEmpty();
      text.append(grouped ? " (()" : "");
      for (Step step : link.steps) {
        text.append(step.direction == Direction.IN ? "<-[" : "-[")
            .append(step.name)
            .append(step.label);
        text.append(
            step.demand == Demand.NOTHING
                ? ""
                : " WHERE " + step.demand.text.replaceAll("\\bE\\b", step.name));
        toll.ifPresent(
            amount -> text.append(" COST ").append(step.name).append(".km + ").append(amount));
        text.append(step.direction == Direction.OUT ? "]->" : "]-")
            .append(grouped ? "(" + step.toLabel + ")" : "");
      }
      text.append(grouped ? ")" : "");
      text.append(
          link.quantified
              ? "{" + link.min + "," + (link.max == Integer.MAX_VALUE ? "" : link.max) + "} "
              : "");
      boolean last = i + 1 == links.size();
      text.append('(').append(last ? endName() : "v" + (i + 1)).append(link.toLabel);
      text.append(avoidsOne && !last ? " WHERE id <> 1)" : ")");
    }
    return text.toString();
  }

  /** Goes on from a walk that has made some steps of its current link. */
  private void extend(Match walk, int made) {
    Link link = links.get(walk.lastEdges.size());
    int width = link.steps.size();
    if (made % width == 0 && made / width >= link.min && admits(link.toLabel, walk.end())) {
      Edge last = made == 0 ? null : walk.edges.get(walk.edges.size() - 1);
      leave(
          new Match(
              walk.vertices, walk.edges, plus(walk.stops, walk.end()), plus(walk.lastEdges, last)));
    }
    if (made / width == link.max) {
      return;
    }
    Step step = link.steps.get(made % width);
    Edge previous = made < width ? null : walk.edges.get(walk.edges.size() - width);
    for (Edge edge : graph.edges) {
      boolean out = step.direction != Direction.IN && edge.source() == walk.end();
      boolean in = step.direction != Direction.OUT && edge.target() == walk.end();
      int to = out ? edge.target() : edge.source();
      Match longer =
          new Match(plus(walk.vertices, to), plus(walk.edges, edge), walk.stops, walk.lastEdges);
      if ((out || in)
          && (step.label.isEmpty() || edge.label().equals("road"))
          && admits(step.toLabel, to)
          && step.demand.holds(edge, previous, walk.vertices.get(0))
          && obeysMode(longer)) {
        if (longer.edges.size() > LONGEST || matches.size() > MOST_MATCHES) {
          cutShort = true;
        } else {
          extend(longer, made + 1);
        }
      }
    }
  }

  private void leave(Match walk) {
    if (walk.lastEdges.size() < links.size()) {
      if (!avoidsOne || walk.end() != 1) {
        extend(walk, 0);
      }
    } else if (!closed || walk.end() == walk.vertices.get(0)) {
      matches.add(walk);
    }
  }

  private static boolean admits(String label, int vertex) {
    return label.isEmpty() || SmallGraph.label(vertex).equals("town");
  }

  private boolean obeysMode(Match walk) {
    List<Integer> vertices = walk.vertices;
    return switch (mode) {
      case WALK -> true;
      case TRAIL -> areDistinct(walk.edges);
      case ACYCLIC -> areDistinct(vertices);
      case SIMPLE ->
          areDistinct(vertices.subList(1, vertices.size()))
              && areDistinct(vertices.subList(0, vertices.size() - 1));
    };
  }

  private static boolean areDistinct(List<?> values) {
    return new HashSet<>(values).size() == values.size();
  }

  private static <T> List<T> plus(List<T> values, T last) {
    List<T> longer = new ArrayList<>(values);
    longer.add(last);
    return longer;
  }
}
