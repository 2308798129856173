package io.lakegraph.match;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Symbol;
import io.lakegraph.match.operator.Chain;
import io.lakegraph.match.operator.Shape;
import io.lakegraph.match.operator.VertexFilter;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step in an order of matching. It binds some symbols, given those bound before. */
sealed interface Move {
  /** The match's input. */
  record Start() implements Move {}

  /** Every vertex of some labels. */
  record ScanVertices(Symbol vertex, BitSet labels) implements Move {}

  /** The vertices that a condition names. */
  record LookUp(Symbol vertex, BitSet labels, List<Expr> keys) implements Move {}

  /** One edge to an unbound vertex. */
  record Follow(Symbol from, QueryGraph.Edge edge, @Nullable VertexFilter filter) implements Move {}

  /** The walks between two bound vertices. */
  record ListChain(Chain chain, List<Symbol> edges) implements Move {}

  /** A part whose symbols nothing reads, so that it is only counted. */
  record CountShape(Shape shape) implements Move {}

  /** A path search from the start of this pattern, which is the stretch's or its reverse. */
  record SearchPaths(Stretch stretch, GraphPattern.PathPattern path) implements Move {}

  /** A part that is matched on its own and then joined on the conditions. */
  record JoinPart(Order part, List<Condition> conditions) implements Move {}
}
