package io.lakegraph.exec.group;

import io.lakegraph.aggregate.Accumulator;
import io.lakegraph.data.Batch;
import io.lakegraph.data.RowSelection;
import io.lakegraph.data.Vector;
import io.lakegraph.exec.batch.Projection;
import io.lakegraph.exec.batch.Selector;
import io.lakegraph.exec.spill.Workspace;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.Worker;
import io.lakegraph.plan.Aggregate;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.plan.Limit;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs an {@link Aggregate}. */
public final class AggregateFlow implements Flow {
  private final Job job;
  private final Aggregate node;
  private final Flow input;
  private final List<Symbol> layout;
  private final long groupsWanted;

  /**
   * The layout is that of the input's batches. If there are no calls, the input is stopped once
   * {@code groupsWanted} groups have been seen.
   */
  public AggregateFlow(
      Job job, Aggregate node, Flow input, List<Symbol> layout, long groupsWanted) {
    this.job = job;
    this.node = node;
    this.input = input;
    this.layout = layout;
    this.groupsWanted = node.calls().isEmpty() ? groupsWanted : Limit.ALL;
  }

  @Override
  public void run(Function<Worker, BatchConsumer> consumers) {
    try (Workspace workspace = new Workspace(job)) {
      Grouping grouping = new Grouping(workspace, Projection.types(node.keys()), node.calls(), 0);
      @Nullable Detour[] detours = new Detour[node.calls().size()];
      for (int i = 0; i < detours.length; i++) {
        AggregateCall call = node.calls().get(i);
        detours[i] = Detour.isNeededBy(call) ? new Detour(workspace, node.keys(), call) : null;
      }
      input.run(worker -> new Feeder(worker, grouping.local(worker.index()), detours));
      for (int i = 0; i < detours.length; i++) {
        Detour detour = detours[i];
        if (detour != null) {
          detour.deliver(grouping, i);
        }
      }
      grouping.emit(consumers);
    }
  }

  private record Route(Selector filter, Projection inputs, @Nullable BatchConsumer detour) {}

  /** Takes one worker's rows to its table and to the detours. */
  private final class Feeder implements BatchConsumer {
    private final Grouping.Local local;
    private final Projection keys = new Projection(node.keys(), layout);
    private final Route[] routes;

    /** False if every row reaches its group by a detour anyway. */
    private final boolean assigns;

    Feeder(Worker worker, Grouping.Local local, @Nullable Detour[] detours) {
      this.local = local;
      this.routes = new Route[detours.length];
      boolean anyDirect = detours.length == 0;
      for (int i = 0; i < routes.length; i++) {
        AggregateCall call = node.calls().get(i);
        Detour detour = detours[i];
        routes[i] =
            new Route(
                new Selector(call.filter(), layout),
                new Projection(
                    detour == null ? Accumulator.inputs(call) : detour.columns(), layout),
                detour == null ? null : detour.input(worker));
        anyDirect |= detour == null || !Exprs.isTrue(call.filter());
      }
      this.assigns = anyDirect;
    }

    @Override
    public boolean accept(Batch batch) {
      GroupTable table = local.table();
      if (assigns) {
        table.assign(keys.columns(batch), batch.size());
      }
      for (int call = 0; call < routes.length; call++) {
        Route route = routes[call];
        RowSelection rows = route.filter.select(batch);
        if (rows.count() > 0) {
          Vector[] inputs = route.inputs.columns(rows.of(batch));
          if (route.detour == null) {
            table.accumulate(call, inputs, rows);
          } else {
            route.detour.accept(new Batch(rows.count(), inputs));
          }
        }
      }
      local.endBatch();
      return table.size() < groupsWanted;
    }
  }
}
