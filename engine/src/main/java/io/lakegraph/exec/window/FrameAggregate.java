package io.lakegraph.exec.window;

import io.lakegraph.aggregate.Accumulator;
import io.lakegraph.aggregate.Quantile;
import io.lakegraph.data.Batch;
import io.lakegraph.data.RowSelection;
import io.lakegraph.data.Vector;
import io.lakegraph.exec.batch.Projection;
import io.lakegraph.exec.batch.Selector;
import io.lakegraph.exec.hash.KeyTable;
import io.lakegraph.exec.sort.RowSorter;
import io.lakegraph.exec.sort.SortColumn;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.Job;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.plan.Window;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Computes one aggregate over every row's frame, by the cheapest method that suits it. */
final class FrameAggregate {
  private static final Set<String> COLLECTING = Set.of("array_agg", "collect_list", "string_agg");

  /** Up to this many rows for each row, reading every frame beats building a tree. */
  private static final int MOST_REREADS = 4;

  private final AggregateCall call;
  private final Job job;
  private final List<Symbol> layout;
  private final boolean growing;
  private final boolean ordered;

  FrameAggregate(Window node, AggregateCall call, Job job) {
    this.call = call;
    this.job = job;
    this.layout = node.input().outputs();
    this.growing = node.frame().start() == Double.NEGATIVE_INFINITY;
    this.ordered = !call.order().isEmpty() && Accumulator.dependsOnOrder(call);
  }

  /** Rows that cannot count are dropped first, and equal frames are computed once. */
  Vector compute(WindowRows window, Frames rowFrames) {
    int size = window.batch().size();
    RowSelection passing = new Selector(call.filter(), layout).select(window.batch());
    Batch rows = passing.of(window.batch());
    Frames frames = rowFrames.over(passing, size);
    Vector[] inputs = new Projection(Accumulator.inputs(call), layout).columns(rows);
    RowSelection present =
        RowSelection.withoutNulls(inputs, Accumulator.of(call).requiredInputs(), rows.size());
    frames = frames.over(present, rows.size());
    Batch values = new Batch(present.count(), present.of(inputs));
    rows = ordered ? present.of(rows) : rows;
    if (call.distinct() && growing) {
      RowSelection firsts = firstOccurrences(keyNumbers(values), frames);
      frames = frames.over(firsts, values.size());
      values = firsts.of(values);
      rows = ordered ? firsts.of(rows) : rows;
    }
    Segments runs = frames.runs();
    return aggregate(values, frames.firstOf(runs), rows).gather(runs.numbers(), size);
  }

  private Vector aggregate(Batch values, Frames frames, Batch rows) {
    String function = call.function();
    int[] keys = call.distinct() && !growing ? keyNumbers(values) : null;
    if (function.equals("count")) {
      return SlidingTotals.counts(frames, keys);
    }
    if (keys != null
        || ordered
        || COLLECTING.contains(function)
        || frames.totalRows() <= (long) MOST_REREADS * values.size()) {
      return readEachFrame(values, frames, keys, ordered ? ranks(rows) : null);
    }
    if (Quantile.isComputedBy(call)) {
      return SlidingQuantile.over(values, frames, Quantile.of(call), job);
    }
    Vector totals =
        function.equals("sum") || function.equals("avg")
            ? SlidingTotals.sums(values.column(0), frames, function.equals("avg"), growing)
            : null;
    return totals != null ? totals : new FrameTree(call, values, job).over(frames);
  }

  private int[] keyNumbers(Batch values) {
    int[] numbers = new int[values.size()];
    KeyTable.of(Projection.types(Accumulator.inputs(call)))
        .add(values.columns(0, values.columnCount()), values.size(), numbers);
    return numbers;
  }

  /** For frames that start where their partition does: each value's first row in a partition. */
  private static RowSelection firstOccurrences(int[] keys, Frames frames) {
    int[] lastSeen = new int[keys.length];
    Arrays.fill(lastSeen, -1);
    boolean[] first = new boolean[keys.length];
    int row = 0;
    for (int frame = 0; frame < frames.count(); frame++) {
      for (row = Math.max(row, frames.starts()[frame]); row < frames.ends()[frame]; row++) {
        first[row] = lastSeen[keys[row]] < frames.starts()[frame];
        lastSeen[keys[row]] = row;
      }
    }
    return RowSelection.where(first, true, keys.length);
  }

  /** Each row's place in the order that the call itself asks for. */
  private int[] ranks(Batch rows) {
    RowSorter sorted = RowSorter.sort(rows, SortColumn.of(call.order(), layout), job, false);
    int[] ranks = new int[rows.size()];
    for (int place = 0; place < ranks.length; place++) {
      ranks[sorted.rowAt(place)] = place;
    }
    return ranks;
  }

  private Vector readEachFrame(
      Batch values, Frames frames, int @Nullable [] keys, int @Nullable [] ranks) {
    Accumulator accumulator = Accumulator.of(call);
    accumulator.reserve(frames.count());
    int[] lastFrame = new int[keys == null ? 0 : keys.length];
    int capacity = (int) Math.min(frames.totalRows(), (long) values.size() + job.batchRows());
    int[] rows = new int[capacity];
    int[] groups = new int[capacity];
    int count = 0;
    for (int frame = 0; frame < frames.count(); frame++) {
      int first = count;
      for (int row = frames.starts()[frame]; row < frames.ends()[frame]; row++) {
        if (keys == null || lastFrame[keys[row]] != frame + 1) {
          rows[count] = row;
          groups[count++] = frame;
        }
        if (keys != null) {
          lastFrame[keys[row]] = frame + 1;
        }
      }
      if (ranks != null) {
        IntArrays.quickSort(
            rows, first, count, (left, right) -> Integer.compare(ranks[left], ranks[right]));
      }
      job.checkCancelled();
      if (count >= job.batchRows() || frame == frames.count() - 1) {
        accumulator.add(values.gather(rows, count).columns(0, values.columnCount()), groups, count);
        count = 0;
      }
    }
    return accumulator.result(0, frames.count());
  }
}
