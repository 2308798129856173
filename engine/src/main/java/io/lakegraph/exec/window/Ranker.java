package io.lakegraph.exec.window;

import io.lakegraph.data.Batch;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.exec.sort.SortColumn;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.plan.AggregateCall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers and ranks sorted rows as they pass. It remembers only the row before, so a partition may
 * be of any size.
 */
final class Ranker implements BatchConsumer {
  private static final List<String> FUNCTIONS = List.of("row_number", "rank", "dense_rank");

  private final List<AggregateCall> calls;
  private final List<SortColumn> partition;
  private final List<SortColumn> order;
  private final BatchConsumer out;
  private @Nullable Batch previous;
  private long rowNumber;
  private long rank;
  private long denseRank;

  Ranker(
      List<AggregateCall> calls,
      List<SortColumn> partition,
      List<SortColumn> order,
      BatchConsumer out) {
    this.calls = calls;
    this.partition = partition;
    this.order = order;
    this.out = out;
  }

  static boolean computesAll(List<AggregateCall> calls) {
    return calls.stream().allMatch(call -> FUNCTIONS.contains(call.function()));
  }

  @Override
  public boolean accept(Batch batch) {
    long[][] values = new long[FUNCTIONS.size()][batch.size()];
    for (int row = 0; row < batch.size(); row++) {
      if (changes(partition, batch, row)) {
        rowNumber = 0;
        denseRank = 0;
      }
      if (++rowNumber == 1 || changes(order, batch, row)) {
        rank = rowNumber;
        denseRank++;
      }
      values[0][row] = rowNumber;
      values[1][row] = rank;
      values[2][row] = denseRank;
    }
    previous = batch;
    Vector[] columns = new Vector[calls.size()];
    for (int call = 0; call < columns.length; call++) {
      long[] column = values[FUNCTIONS.indexOf(calls.get(call).function())];
      columns[call] = new LongVector(Type.BIGINT, column, column.length, null);
    }
    return out.accept(batch.append(columns));
  }

  private boolean changes(List<SortColumn> keys, Batch batch, int row) {
    if (row > 0) {
      return SortColumn.compare(keys, batch, row - 1, batch, row) != 0;
    }
    return previous == null
        || SortColumn.compare(keys, previous, previous.size() - 1, batch, 0) != 0;
  }
}
