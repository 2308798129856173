package io.lakegraph.match;

import io.lakegraph.expr.Symbol;
import io.lakegraph.match.QueryGraph.Edge;
import io.lakegraph.match.operator.Tree;
import io.lakegraph.match.operator.VertexFilter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts together the move that counts everything beyond one edge, if that is an unread tree. */
final class TreeMove {
  private final Problem problem;
  private final Order order;
  private final Candidate candidate;

  /** The matches to expect of the branch built last, for each vertex that it starts from. */
  private double matches;

  TreeMove(Problem problem, Order order) {
    this.problem = problem;
    this.order = order;
    candidate = new Candidate(problem, order);
  }

  @Nullable Order from(Symbol root, Edge edge) {
    Symbol top = edge.other(root);
    Symbol excluded = null;
    for (Condition condition : problem.readers(top)) {
      Symbol other = condition.excludedFor(top);
      if (excluded == null
          && other != null
          && problem.query.vertices().contains(other)
          && problem.isBound(order, other)) {
        excluded = other;
        candidate.applies(List.of(condition));
        candidate.cost += order.rows() * (problem.visitCost(order, root) + Costs.SEARCH);
      }
    }
    if (!problem.isCountable(top, excluded == null ? 0 : 1)) {
      return null;
    }
    // The rows of one vertex come together, and share its count.
    double visits = Math.min(order.rows(), order.binding(problem.query.number(root)).rows());
    Tree.Branch trunk = branch(root, edge, visits);
    if (trunk == null) {
      return null;
    }
    candidate.rows = order.rows() * Math.min(1, matches);
    return candidate.finish(new Move.CountShape(new Tree(root, trunk, excluded)));
  }

  private Tree.@Nullable Branch branch(Symbol from, Edge edge, double visits) {
    Symbol vertex = edge.other(from);
    if (candidate.isBound(vertex) || !problem.isCountable(edge.symbol, 0)) {
      return null;
    }
    candidate.count(edge.symbol);
    candidate.count(vertex);
    double population = problem.labels.population(from);
    boolean remembered = visits > Math.max(population, problem.graph.vertexCapacity() / 64.0);
    double degree = problem.degree(order, edge, from);
    double reached = (remembered ? population : visits) * degree;
    candidate.rows = 1;
    VertexFilter filter = candidate.reach(edge, vertex, true);
    double passing = candidate.rows;
    double expected = degree * passing;
    List<Tree.Branch> children = new ArrayList<>();
    for (Edge next : problem.query.edgesAt(vertex)) {
      if (!next.equals(edge)) {
        Tree.Branch child =
            problem.isCountable(next.other(vertex), 0)
                ? branch(vertex, next, reached * passing)
                : null;
        if (child == null) {
          return null;
        }
        children.add(child);
        expected *= matches;
      }
    }
    boolean isDegree = filter == null && children.isEmpty();
    double visit = problem.visitCost(order, from);
    // A degree, or a count that is remembered, is one of the two loads that finding a list takes.
    candidate.cost += visits * visit / 2;
    if (!isDegree) {
      candidate.cost += (remembered ? population : visits) * visit + reached * Costs.PROBE;
    }
    matches = expected;
    return new Tree.Branch(problem.labels.hop(edge, from), vertex, filter, children, remembered);
  }
}
