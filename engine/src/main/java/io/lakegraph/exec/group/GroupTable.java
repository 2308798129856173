package io.lakegraph.exec.group;

import io.lakegraph.aggregate.Accumulator;
import io.lakegraph.data.Batch;
import io.lakegraph.data.RowSelection;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.exec.hash.KeyTable;
import io.lakegraph.plan.AggregateCall;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The groups that one thread has seen: their keys, and an accumulator for each call. */
final class GroupTable {
  private final int keyCount;
  private final @Nullable KeyTable keys;
  private final Accumulator[] accumulators;
  private int[] groups = {};
  private int @Nullable [] stateWidths;
  private long rowsSeen;

  /** With no keys there is one group from the start. */
  GroupTable(List<Type> keyTypes, List<AggregateCall> calls) {
    keyCount = keyTypes.size();
    keys = keyTypes.isEmpty() ? null : KeyTable.of(keyTypes);
    accumulators = new Accumulator[calls.size()];
    for (int call = 0; call < accumulators.length; call++) {
      accumulators[call] = Accumulator.of(calls.get(call));
      accumulators[call].reserve(size());
    }
  }

  int size() {
    return keys == null ? 1 : keys.size();
  }

  long rowsSeen() {
    return rowsSeen;
  }

  boolean isDirect() {
    return keys == null || keys.isDirect();
  }

  boolean isFull() {
    return keys != null && keys.isFull();
  }

  /** Finds or makes the group of each row, for the calls of {@link #accumulate} that follow. */
  void assign(Vector[] keyColumns, int count) {
    rowsSeen += count;
    if (keys != null) {
      if (groups.length < count) {
        groups = new int[count];
      }
      keys.add(keyColumns, count, groups);
      for (Accumulator accumulator : accumulators) {
        accumulator.reserve(keys.size());
      }
    }
  }

  /** The inputs are those of the selected rows alone. */
  void accumulate(int call, Vector[] inputs, RowSelection rows) {
    if (keys == null) {
      accumulators[call].addToFirst(inputs, rows.count());
    } else {
      accumulators[call].add(inputs, rows.of(groups), rows.count());
    }
  }

  /** Takes in rows of another table's {@link #state}. */
  void merge(Batch state) {
    assign(state.columns(0, keyCount), state.size());
    int[] targets = keys == null ? new int[state.size()] : groups;
    int[] widths = stateWidths();
    int column = keyCount;
    for (int call = 0; call < accumulators.length; call++) {
      accumulators[call].merge(state.columns(column, column + widths[call]), targets, state.size());
      column += widths[call];
    }
  }

  private int[] stateWidths() {
    if (stateWidths == null) {
      stateWidths = new int[accumulators.length];
      Arrays.setAll(stateWidths, call -> accumulators[call].state(0, 0).length);
    }
    return stateWidths;
  }

  /** These groups' keys, then the state of each call. */
  Batch state(int from, int count) {
    Batch state = keys(from, count);
    for (Accumulator accumulator : accumulators) {
      state = state.append(accumulator.state(from, count));
    }
    return state;
  }

  /** These groups' keys, then the result of each call. */
  Batch result(int from, int count) {
    Vector[] results = new Vector[accumulators.length];
    for (int call = 0; call < results.length; call++) {
      results[call] = accumulators[call].result(from, count);
    }
    return keys(from, count).append(results);
  }

  private Batch keys(int from, int count) {
    return keys == null ? new Batch(count) : new Batch(count, keys.keys(from, count));
  }

  long estimatedBytes() {
    long total = keys == null ? 0 : keys.estimatedBytes();
    for (Accumulator accumulator : accumulators) {
      total += accumulator.estimatedBytes();
    }
    return total;
  }
}
