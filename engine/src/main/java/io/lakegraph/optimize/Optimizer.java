package io.lakegraph.optimize;

import io.lakegraph.plan.DependentJoin;
import io.lakegraph.plan.PlanNode;

/** Rewrites a bound plan into one that the executor can run, and runs fast. For one statement. */
public final class Optimizer {
  private final Estimates estimates = new Estimates();

  private final boolean joinsOnGraphs;

  private Optimizer(boolean joinsOnGraphs) {
    this.joinsOnGraphs = joinsOnGraphs;
  }

  /**
   * A plan with the same outputs and rows.
   *
   * @param joinsOnGraphs whether joins may become patterns; it must be if the plan has an
   *     IndexedTable
   */
  public static PlanNode optimize(PlanNode plan, boolean joinsOnGraphs) {
    Optimizer optimizer = new Optimizer(joinsOnGraphs);
    PlanNode logical = optimizer.rewrite(SharedInlining.apply(plan, optimizer::rewrite));
    return new MatchLowering(optimizer.estimates).apply(LateTieBreakers.apply(logical));
  }

  /** Every pass leaves the input of a {@link Shared} alone: it was rewritten when that was made. */
  private PlanNode rewrite(PlanNode bound) {
    PlanNode plan = FilterPushdown.apply(bound);
    if (Trees.contains(plan, node -> node instanceof DependentJoin)) {
      plan = OptionalMatchCounts.apply(ColumnPruning.apply(plan), estimates);
      plan = FilterPushdown.apply(new Decorrelation(estimates, this::rewrite).apply(plan));
    }
    if (joinsOnGraphs && GraphJoins.readsLabels(plan)) {
      plan = FilterPushdown.apply(new GraphJoins(estimates).apply(ColumnPruning.apply(plan)));
    }
    return ColumnPruning.apply(new JoinOrder(estimates).apply(plan));
  }
}
