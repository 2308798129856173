package io.lakegraph.match.operator;

import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import io.lakegraph.plan.Executable;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.UnaryNode;
import java.util.List;

/**
 * Repeats each row for every walk along a chain between two of its vertices, which is how a cycle
 * is closed without listing its open paths.
 *
 * @param edges a symbol for each hop's edge
 * @param outputs any of the input's symbols, the chain's middle vertices and the edges
 */
public record Close(PlanNode input, Chain chain, List<Symbol> edges, List<Symbol> outputs)
    implements UnaryNode, Executable {
  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new Close(newInput, chain, edges, outputs);
  }

  @Override
  public Flow flow(List<Flow> inputs, Job job) {
    return consumers -> {
      chain.load(job);
      inputs.get(0).run(worker -> new ChainLister(this, job, consumers.apply(worker)));
    };
  }

  @Override
  public String describe() {
    return "Close " + chain;
  }
}
