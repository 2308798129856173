package io.lakegraph.exec.group;

import static java.util.Objects.requireNonNull;

import io.lakegraph.aggregate.Accumulator;
import io.lakegraph.data.RowSelection;
import io.lakegraph.exec.batch.Projection;
import io.lakegraph.exec.sort.SortColumn;
import io.lakegraph.exec.sort.Sorter;
import io.lakegraph.exec.spill.Workspace;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Worker;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The way that the rows of a DISTINCT or ordered call take to its accumulator: through a grouping
 * that drops repeats, a sort, or both. A row is the group's keys, the call's inputs, then its sort
 * keys.
 */
final class Detour {
  private static final Set<String> BLIND_TO_REPEATS = Set.of("min", "max", "bool_and", "bool_or");

  private final int keyCount;
  private final int inputCount;
  private final List<Expr> columns;
  private final @Nullable Grouping distinct;
  private final @Nullable Sorter sorter;

  Detour(Workspace workspace, List<Symbol> keys, AggregateCall call) {
    keyCount = keys.size();
    inputCount = Accumulator.inputs(call).size();
    columns = Plans.concat(keys, Accumulator.inputs(call));
    List<SortColumn> order = new ArrayList<>();
    for (SortKey key : isOrdered(call) ? call.order() : List.<SortKey>of()) {
      if (!columns.contains(key.symbol())) {
        columns.add(key.symbol());
      }
      order.add(new SortColumn(columns.indexOf(key.symbol()), key.descending(), key.nullsFirst()));
    }
    distinct =
        isDistinct(call) ? new Grouping(workspace, Projection.types(columns), List.of(), 0) : null;
    sorter = order.isEmpty() ? null : new Sorter(workspace, order);
  }

  static boolean isNeededBy(AggregateCall call) {
    return isDistinct(call) || isOrdered(call);
  }

  private static boolean isDistinct(AggregateCall call) {
    return call.distinct() && !BLIND_TO_REPEATS.contains(call.function());
  }

  private static boolean isOrdered(AggregateCall call) {
    return !call.order().isEmpty() && Accumulator.dependsOnOrder(call);
  }

  List<Expr> columns() {
    return columns;
  }

  BatchConsumer input(Worker worker) {
    if (distinct == null) {
      return requireNonNull(sorter).input(worker);
    }
    Grouping.Local local = distinct.local(worker.index());
    return batch -> {
      local.table().assign(batch.columns(0, batch.columnCount()), batch.size());
      local.endBatch();
      return true;
    };
  }

  /** Gives the rows to the accumulator of the call at this position. */
  void deliver(Grouping target, int call) {
    if (sorter == null) {
      requireNonNull(distinct).emit(worker -> feeder(target.local(worker.index()), call));
      return;
    }
    if (distinct != null) {
      distinct.emit(sorter::input);
    }
    sorter.drain(feeder(target.local(0), call));
  }

  private BatchConsumer feeder(Grouping.Local local, int call) {
    return batch -> {
      GroupTable table = local.table();
      table.assign(batch.columns(0, keyCount), batch.size());
      table.accumulate(
          call, batch.columns(keyCount, keyCount + inputCount), RowSelection.all(batch.size()));
      local.endBatch();
      return true;
    };
  }
}
