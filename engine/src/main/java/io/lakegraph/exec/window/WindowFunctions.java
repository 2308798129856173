package io.lakegraph.exec.window;

import io.lakegraph.data.DoubleVector;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Evaluator;
import io.lakegraph.flow.Job;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.plan.Window;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Computes a window's calls over some whole partitions. */
final class WindowFunctions {
  private final Window node;
  private final WindowRows rows;
  private final Job job;
  private final int size;
  private final Segments partitions;
  private final Segments peers;
  private @Nullable Frames frames;

  /** Chooses one of the candidates from {@code first} up to {@code end}, those in a row's frame. */
  @FunctionalInterface
  private interface Pick {
    long among(int first, int end, int row);
  }

  /** The rows that a call may take its value from: all, or fewer under IGNORE NULLS. */
  private final class Candidates {
    private final int[] numbers = new int[size];

    /** For each row, and for the end, how many candidates come before it. */
    private final int[] before = new int[size + 1];

    Candidates(AggregateCall call) {
      int count =
          Evaluator.compile(call.filter(), node.input().outputs()).select(rows.batch(), numbers);
      for (int row = 0; row < size; row++) {
        before[row + 1] =
            before[row] + (before[row] < count && numbers[before[row]] == row ? 1 : 0);
      }
    }

    /** The row of the candidate with this index, or -1. */
    int row(long index) {
      return index >= 0 && index < before[size] ? numbers[(int) index] : -1;
    }
  }

  WindowFunctions(Window node, WindowRows rows, Job job) {
    this.node = node;
    this.rows = rows;
    this.job = job;
    this.size = rows.batch().size();
    this.partitions = rows.partitions();
    this.peers = rows.peers();
  }

  Vector[] columns() {
    Vector[] columns = new Vector[node.calls().size()];
    for (int call = 0; call < columns.length; call++) {
      job.checkCancelled();
      columns[call] = column(node.calls().get(call));
    }
    return columns;
  }

  private Vector column(AggregateCall call) {
    return switch (call.function()) {
      case "row_number" -> integers(row -> row - partitions.start(row) + 1L);
      case "rank" -> integers(row -> rowsBeforePeers(row) + 1L);
      case "dense_rank" ->
          integers(row -> peers.numbers()[row] - peers.numbers()[partitions.start(row)] + 1L);
      case "percent_rank" ->
          fractions(row -> (double) rowsBeforePeers(row) / Math.max(1, partitionSize(row) - 1));
      case "cume_dist" ->
          fractions(row -> (double) (peers.end(row) - partitions.start(row)) / partitionSize(row));
      case "ntile" -> tiles(positive(call, 0));
      case "lag" -> shifted(call, -1);
      case "lead" -> shifted(call, 1);
      case "first_value" -> inFrame(call, (first, end, row) -> first);
      case "last_value" -> inFrame(call, (first, end, row) -> end - 1L);
      case "nth_value" -> {
        LongVector places = positive(call, 1);
        yield inFrame(
            call,
            (first, end, row) ->
                places.isNull(row) ? -1 : first + Math.min(size, places.values()[row] - 1));
      }
      default -> new FrameAggregate(node, call, job).compute(rows, frames());
    };
  }

  private Frames frames() {
    if (frames == null) {
      frames = rows.frames(node.frame());
    }
    return frames;
  }

  private int rowsBeforePeers(int row) {
    return peers.start(row) - partitions.start(row);
  }

  private int partitionSize(int row) {
    return partitions.end(row) - partitions.start(row);
  }

  /** The first tiles have one row more than the rest. */
  private Vector tiles(LongVector counts) {
    return integers(
            row -> {
              long tiles =
                  counts.isNull(row) ? 1 : Math.min(counts.values()[row], partitionSize(row));
              long small = partitionSize(row) / tiles;
              long large = partitionSize(row) % tiles;
              long place = (long) row - partitions.start(row);
              return 1
                  + (place < large * (small + 1) ? place / (small + 1) : (place - large) / small);
            })
        .with(Type.BIGINT, counts.nulls());
  }

  private Vector shifted(AggregateCall call, int direction) {
    Vector values = argument(call, 0);
    LongVector offsets = (LongVector) argument(call, 1);
    Vector defaults = argument(call, 2);
    Candidates candidates = new Candidates(call);
    VectorBuilder result = new VectorBuilder(call.output().type(), size);
    for (int row = 0; row < size; row++) {
      long step = direction * Math.max(-size, Math.min(size, offsets.values()[row]));
      long source =
          step == 0
              ? row
              : candidates.row(
                  step + (step < 0 ? candidates.before[row] : candidates.before[row + 1] - 1));
      if (offsets.isNull(row)) {
        result.addNull();
      } else if (source >= partitions.start(row) && source < partitions.end(row)) {
        result.addFrom(values, (int) source);
      } else {
        result.addFrom(defaults, row);
      }
    }
    return result.build();
  }

  /** The first argument at another row, or NULL if that row is outside the frame. */
  private Vector inFrame(AggregateCall call, Pick pick) {
    Candidates candidates = new Candidates(call);
    int[] sources = new int[size];
    for (int row = 0; row < size; row++) {
      int first = candidates.before[frames().starts()[row]];
      int end = candidates.before[frames().ends()[row]];
      long picked = pick.among(first, end, row);
      sources[row] = picked >= first && picked < end ? candidates.row(picked) : -1;
    }
    return argument(call, 0).gatherOrNull(sources, size);
  }

  private Vector argument(AggregateCall call, int position) {
    return Evaluator.compile(call.arguments().get(position), node.input().outputs())
        .evaluate(rows.batch());
  }

  private LongVector positive(AggregateCall call, int position) {
    LongVector numbers = (LongVector) argument(call, position);
    for (int row = 0; row < size; row++) {
      if (!numbers.isNull(row) && numbers.values()[row] < 1) {
        throw new LakegraphException(
            ErrorCode.INVALID_VALUE,
            call.function() + " takes a number from 1 up, not " + numbers.values()[row]);
      }
    }
    return numbers;
  }

  private Vector integers(IntToLongFunction valueOf) {
    long[] values = new long[size];
    Arrays.setAll(values, valueOf);
    return new LongVector(Type.BIGINT, values, size, null);
  }

  private Vector fractions(IntToDoubleFunction valueOf) {
    double[] values = new double[size];
    Arrays.setAll(values, valueOf);
    return new DoubleVector(Type.DOUBLE, values, size, null);
  }
}
