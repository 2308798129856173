package io.lakegraph.match.operator;

import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.Job;
import io.lakegraph.plan.Plans;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A part of a pattern that hangs from one bound vertex by one edge and has no cycle.
 *
 * @param excluded a bound vertex that the first vertex of the trunk must differ from
 */
public record Tree(Symbol root, Branch trunk, @Nullable Symbol excluded) implements Shape {
  /**
   * A hop, the vertex that it reaches, and what hangs from that.
   *
   * @param remembered whether the hop starts from the same vertices so often that their counts
   *     should be kept
   */
  public record Branch(
      Hop hop,
      Symbol vertex,
      @Nullable VertexFilter filter,
      List<Branch> children,
      boolean remembered) {
    @Override
    public String toString() {
      String rest =
          children.size() > 1 ? "{" + Plans.listed(children) + "}" : Plans.listed(children);
      return hop + VertexFilter.describe(vertex, filter) + rest;
    }
  }

  @Override
  public List<Symbol> ends() {
    return excluded == null ? List.of(root) : List.of(root, excluded);
  }

  @Override
  public Supplier<Counter> prepare(Job job, boolean anyIsEnough) {
    TreeCounter counter = new TreeCounter(trunk, job, anyIsEnough);
    return () -> counter;
  }

  @Override
  public String toString() {
    return VertexFilter.describe(root, null)
        + trunk
        + (excluded == null ? "" : " where " + trunk.vertex() + " <> " + excluded);
  }
}
