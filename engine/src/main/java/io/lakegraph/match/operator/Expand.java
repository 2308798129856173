package io.lakegraph.match.operator;

import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import io.lakegraph.plan.Executable;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.UnaryNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Repeats each row for every edge of a hop from one of its vertices.
 *
 * @param filter what the vertex reached has to meet
 * @param spread whether the rows are so few, and the work after them so much, that they should be
 *     dealt out to the workers anew, as a supernode's edges always are
 * @param outputs any of the input's symbols, the edge and the vertex reached
 */
public record Expand(
    PlanNode input,
    Symbol from,
    Hop hop,
    Symbol edge,
    Symbol to,
    @Nullable VertexFilter filter,
    boolean spread,
    List<Symbol> outputs)
    implements UnaryNode, Executable {
  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new Expand(newInput, from, hop, edge, to, filter, spread, outputs);
  }

  @Override
  public Flow flow(List<Flow> inputs, Job job) {
    return consumers -> new Expansion(this, job, consumers).run(inputs.get(0));
  }

  @Override
  public String describe() {
    return "Expand " + VertexFilter.describe(from, null) + hop + VertexFilter.describe(to, filter);
  }
}
