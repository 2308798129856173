package io.lakegraph.exec.window;

import io.lakegraph.aggregate.Accumulator;
import io.lakegraph.data.Batch;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import io.lakegraph.flow.Job;
import io.lakegraph.plan.AggregateCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Any aggregate over frames in n log n time. Level k holds the state of each aligned block of 2^k
 * rows, and a frame is merged from at most two blocks of each level, from left to right.
 */
final class FrameTree {
  private final AggregateCall call;
  private final Batch values;
  private final Job job;
  private final List<Batch> levels = new ArrayList<>();

  /** Blocks of one level, each for the frame at the same position. */
  private static final class Picks {
    private final int[] blocks;
    private final int[] frames;
    private int count;

    Picks(int capacity) {
      blocks = new int[capacity];
      frames = new int[capacity];
    }

    void add(int block, int frame) {
      blocks[count] = block;
      frames[count++] = frame;
    }
  }

  FrameTree(AggregateCall call, Batch values, Job job) {
    this.call = call;
    this.values = values;
    this.job = job;
  }

  Vector over(Frames frames) {
    VectorBuilder result = new VectorBuilder(call.output().type(), frames.count());
    for (int from = 0; from < frames.count(); from += job.batchRows()) {
      int to = Math.min(frames.count(), from + job.batchRows());
      result.addAll(
          over(
              Arrays.copyOfRange(frames.starts(), from, to),
              Arrays.copyOfRange(frames.ends(), from, to)));
    }
    return result.build();
  }

  private Vector over(int[] starts, int[] ends) {
    Accumulator accumulator = Accumulator.of(call);
    accumulator.reserve(starts.length);
    List<Picks> rightSides = new ArrayList<>();
    for (boolean open = true; open; ) {
      open = false;
      Picks left = new Picks(starts.length);
      Picks right = new Picks(starts.length);
      for (int frame = 0; frame < starts.length; frame++) {
        if (starts[frame] < ends[frame] && (starts[frame] & 1) == 1) {
          left.add(starts[frame]++, frame);
        }
        if (starts[frame] < ends[frame] && (ends[frame] & 1) == 1) {
          right.add(--ends[frame], frame);
        }
        starts[frame] >>= 1;
        ends[frame] >>= 1;
        open |= starts[frame] < ends[frame];
      }
      merge(rightSides.size(), left, accumulator);
      rightSides.add(right);
    }
    for (int level = rightSides.size() - 1; level >= 0; level--) {
      merge(level, rightSides.get(level), accumulator);
    }
    return accumulator.result(0, starts.length);
  }

  private void merge(int level, Picks picks, Accumulator into) {
    job.checkCancelled();
    if (picks.count > 0) {
      take(level, level(level).gather(picks.blocks, picks.count), picks.frames, into);
    }
  }

  /** Level 0 is the values themselves, not their states. */
  private static void take(int level, Batch blocks, int[] groups, Accumulator into) {
    Vector[] columns = blocks.columns(0, blocks.columnCount());
    if (level == 0) {
      into.add(columns, groups, blocks.size());
    } else {
      into.merge(columns, groups, blocks.size());
    }
  }

  private Batch level(int level) {
    if (level == 0) {
      return values;
    }
    if (level > levels.size()) {
      Batch below = level(level - 1);
      int[] parents = new int[below.size()];
      Arrays.setAll(parents, block -> block >> 1);
      int count = (below.size() + 1) / 2;
      Accumulator accumulator = Accumulator.of(call);
      accumulator.reserve(count);
      take(level - 1, below, parents, accumulator);
      levels.add(new Batch(count, accumulator.state(0, count)));
    }
    return levels.get(level - 1);
  }
}
