package io.lakegraph.match;

import io.lakegraph.data.Kind;
import io.lakegraph.expr.Call;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Logical;
import io.lakegraph.expr.Symbol;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.match.operator.Labels;
import io.lakegraph.plan.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A condition read as a way to find a vertex: it holds exactly when the vertex is one of the keys,
 * or has one of them as its id.
 *
 * @param labels the vertex labels that the condition can hold for
 */
record VertexKeys(Symbol vertex, BitSet labels, List<Expr> keys) {
  /** Each way in which the condition can be read so. */
  static List<VertexKeys> in(GraphSnapshot graph, Expr condition) {
    List<VertexKeys> found = new ArrayList<>();
    if (condition instanceof Call call && (call.is("=") || call.is("in"))) {
      List<Expr> sides = call.arguments();
      add(found, graph, sides.get(0), sides.subList(1, sides.size()));
      if (call.is("=")) {
        add(found, graph, sides.get(1), sides.subList(0, 1));
      }
    } else if (condition instanceof Logical logical && !logical.isAnd()) {
      found = in(graph, logical.children().get(0));
      for (Expr term : logical.children().subList(1, logical.children().size())) {
        found = union(found, in(graph, term));
      }
    }
    return found;
  }

  private static void add(List<VertexKeys> found, GraphSnapshot graph, Expr side, List<Expr> keys) {
    Expr element = side;
    BitSet labels = null;
    if (side.type().kind() == Kind.VERTEX) {
      labels = Labels.numbers(graph, side.type());
    } else if (side instanceof Call call && call.function() instanceof ElementColumn column) {
      element = call.arguments().get(0);
      labels = column.labelsIdentified(call.type());
    }
    if (labels == null
        || !(element instanceof Symbol vertex)
        || Exprs.symbols(keys).contains(vertex)) {
      return;
    }
    for (Expr key : keys) {
      if (key.type().kind() != side.type().kind()
          && !(key.type().isInteger() && side.type().isInteger())) {
        return;
      }
    }
    found.add(new VertexKeys(vertex, labels, keys));
  }

  private static List<VertexKeys> union(List<VertexKeys> left, List<VertexKeys> right) {
    List<VertexKeys> both = new ArrayList<>();
    for (VertexKeys one : left) {
      for (VertexKeys other : right) {
        if (one.vertex.equals(other.vertex) && one.labels.equals(other.labels)) {
          both.add(new VertexKeys(one.vertex, one.labels, Plans.concat(one.keys, other.keys)));
        }
      }
    }
    return both;
  }
}
