package io.lakegraph.optimize;

import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Project;
import io.lakegraph.plan.Shared;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Puts a shared relation that is used once in its user's place, where filters can reach it. */
final class SharedInlining {
  private final Map<Object, Integer> uses = new HashMap<>();
  private final Map<Object, PlanNode> kept = new HashMap<>();
  private final UnaryOperator<PlanNode> optimizer;

  private SharedInlining(UnaryOperator<PlanNode> optimizer) {
    this.optimizer = optimizer;
  }

  /** The inputs of the relations that stay shared go through the optimizer, once each. */
  static PlanNode apply(PlanNode plan, UnaryOperator<PlanNode> optimizer) {
    SharedInlining inlining = new SharedInlining(optimizer);
    inlining.count(plan);
    return inlining.uses.isEmpty() ? plan : inlining.inline(plan);
  }

  private void count(PlanNode node) {
    if (!(node instanceof Shared shared) || uses.merge(shared.key(), 1, Integer::sum) == 1) {
      node.inputs().forEach(this::count);
    }
  }

  private PlanNode inline(PlanNode node) {
    if (!(node instanceof Shared shared)) {
      return Plans.mapInputs(node, this::inline);
    }
    PlanNode input = kept.get(shared.key());
    if (input == null) {
      input = inline(shared.input());
      if (uses.getOrDefault(shared.key(), 0) == 1 || Trees.readsPreviousRound(input)) {
        return new Project(input, shared.outputs(), List.copyOf(input.outputs()));
      }
      input = optimizer.apply(input);
      kept.put(shared.key(), input);
    }
    return shared.withInput(input);
  }
}
