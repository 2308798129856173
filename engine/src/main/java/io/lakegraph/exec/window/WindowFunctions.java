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
      case "first_value" -> inFrame(call, row -> frames().starts()[row]);
      case "last_value" -> inFrame(call, row -> frames().ends()[row] - 1L);
      case "nth_value" -> {
        LongVector places = positive(call, 1);
        yield inFrame(
            call,
            row ->
                places.isNull(row)
                    ? -1
                    : frames().starts()[row] + Math.min(size, places.values()[row] - 1));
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
              long place = row - partitions.start(row);
              return 1
                  + (place < large * (small + 1) ? place / (small + 1) : (place - large) / small);
            })
        .with(Type.BIGINT, counts.nulls());
  }

  private Vector shifted(AggregateCall call, int direction) {
    Vector values = argument(call, 0);
    LongVector offsets = (LongVector) argument(call, 1);
    Vector defaults = argument(call, 2);
    VectorBuilder result = new VectorBuilder(call.output().type(), size);
    for (int row = 0; row < size; row++) {
      long source = row + direction * Math.max(-size, Math.min(size, offsets.values()[row]));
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
  private Vector inFrame(AggregateCall call, IntToLongFunction sourceOf) {
    int[] sources = new int[size];
    for (int row = 0; row < size; row++) {
      long source = sourceOf.applyAsLong(row);
      boolean inside = source >= frames().starts()[row] && source < frames().ends()[row];
      sources[row] = inside ? (int) source : -1;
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
