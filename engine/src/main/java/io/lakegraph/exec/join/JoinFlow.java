package io.lakegraph.exec.join;

import io.lakegraph.data.Batch;
import io.lakegraph.data.RowSelection;
import io.lakegraph.exec.spill.Partitions;
import io.lakegraph.exec.spill.RowStore;
import io.lakegraph.exec.spill.Workspace;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.FlowSequence;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.Relay;
import io.lakegraph.flow.Worker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Join}. A right side that fits the budget becomes one table that the left streams
 * past. A larger one is split by hash, with the left, into pairs of partitions on disk that are
 * joined one at a time. What hashing cannot split, such as one very frequent key, is joined a
 * tableful at a time, each against all the left rows.
 */
public final class JoinFlow implements Flow {
  private static final int MOST_PARTITIONS = 64;
  private static final int DEEPEST_LEVEL = 4;

  private final Job job;
  private final JoinShape shape;
  private final Flow left;
  private final Flow right;
  private final @Nullable Workspace lasting;
  private @Nullable JoinTable keptTable;

  /**
   * Takes flows of the shape's left and right columns.
   *
   * @param lasting where to keep the table for later runs, if the right side never changes
   */
  public JoinFlow(Job job, JoinShape shape, Flow left, Flow right, @Nullable Workspace lasting) {
    this.job = job;
    this.shape = shape;
    this.left = left;
    this.right = shape.keyCount() == 0 && shape.needsOnlyKeys() ? firstBatches(right) : right;
    this.lasting = lasting;
  }

  private static Flow firstBatches(Flow flow) {
    return consumers ->
        flow.run(
            worker -> {
              BatchConsumer out = consumers.apply(worker);
              return new Relay(
                  out,
                  batch -> {
                    out.accept(batch);
                    return false;
                  });
            });
  }

  @Override
  public void run(Function<Worker, BatchConsumer> consumers) {
    FlowSequence out = new FlowSequence(job, consumers);
    if (keptTable != null) {
      probe(keptTable, left, out);
    } else {
      try (Workspace workspace = new Workspace(job)) {
        join(left, RowStore.of(right, workspace), 0, out);
      }
    }
    out.finish();
  }

  private void join(Flow leftRows, RowStore rightRows, int level, FlowSequence out) {
    RowStore.Size size = rightRows.size();
    if (size.rows() == 0 && !shape.keepsUnmatchedLeft()) {
      return;
    }
    try (Workspace workspace = new Workspace(job)) {
      Workspace owner = level == 0 && lasting != null ? lasting : workspace;
      if (fits(size, owner.reservation(job.threads())) || rightRows.batchCount() <= 1) {
        JoinTable table = table(rightRows, 0, rightRows.batchCount());
        rightRows.clear();
        keptTable = owner.equals(lasting) ? table : keptTable;
        probe(table, leftRows, out);
      } else if (shape.keyCount() > 0 && level < DEEPEST_LEVEL) {
        joinPartitions(leftRows, rightRows, level, workspace, out);
      } else {
        joinTablefuls(leftRows, rightRows, workspace, out);
      }
    }
  }

  private static boolean fits(RowStore.Size size, Workspace.Reservation memory) {
    return JoinTable.canHold(size) && memory.resize(JoinTable.bytesNeeded(size));
  }

  private JoinTable table(RowStore rows, int from, int to) {
    List<Batch> batches = new ArrayList<>();
    for (int index = from; index < to; index++) {
      batches.add(rows.batch(index));
    }
    return new JoinTable(shape, batches, job);
  }

  private void probe(JoinTable table, Flow leftRows, FlowSequence out) {
    boolean[] matchedRight = rightFlags(table);
    out.run(
        consumers ->
            leftRows.run(
                worker ->
                    new Prober(shape, table, matchedRight, job, consumers.apply(worker))::join));
    emitUnmatchedRight(table, matchedRight, out);
  }

  private boolean[] rightFlags(JoinTable table) {
    return new boolean[shape.keepsUnmatchedRight() ? table.rows().size() : 0];
  }

  private void emitUnmatchedRight(JoinTable table, boolean[] matched, FlowSequence out) {
    if (matched.length > 0) {
      PairColumns outputs = new PairColumns(shape, shape.outputs());
      out.run(
          job.ranges(
              "joining",
              matched.length,
              (from, count) -> {
                boolean[] some = Arrays.copyOfRange(matched, from, from + count);
                return outputs.ofRight(
                    RowSelection.where(some, false, count).of(table.rows().slice(from, count)));
              }));
    }
  }

  private void joinPartitions(
      Flow leftRows, RowStore rightRows, int level, Workspace workspace, FlowSequence out) {
    RowStore.Size size = rightRows.size();
    long aim = 1 + job.memory().limitBytes() / 5;
    int count = (int) Math.min(MOST_PARTITIONS, 4 + JoinTable.bytesNeeded(size) / aim);
    Partitions rights = new Partitions(workspace, count, shape.keyCount(), level, false);
    rights.addAll(rightRows.flow("spilling a join"));
    rightRows.clear();
    Partitions lefts = new Partitions(workspace, count, shape.keyCount(), level, false);
    lefts.addAll(leftRows);
    for (int partition = 0; partition < count && out.wantsMore(); partition++) {
      RowStore part = rights.get(partition);
      if (lefts.get(partition).batchCount() > 0 || shape.keepsUnmatchedRight()) {
        boolean skewed = part.size().rows() > size.rows() * 3 / 4;
        join(lefts.get(partition).flow("joining"), part, skewed ? DEEPEST_LEVEL : level + 1, out);
      }
    }
  }

  private void joinTablefuls(
      Flow leftRows, RowStore rightRows, Workspace workspace, FlowSequence out) {
    RowStore lefts = RowStore.of(leftRows, workspace);
    boolean[][] matchedLeft = new boolean[lefts.batchCount()][];
    Arrays.setAll(
        matchedLeft, i -> new boolean[shape.tracksLeft() ? (int) lefts.size(i).rows() : 0]);
    Workspace.Reservation memory = workspace.reservation(job.threads());
    for (int from = 0; from < rightRows.batchCount() && out.wantsMore(); ) {
      int to = endOfTableful(rightRows, from, memory);
      boolean last = to == rightRows.batchCount();
      JoinTable table = table(rightRows, from, to);
      boolean[] matchedRight = rightFlags(table);
      out.run(
          job.morsels(
              "joining",
              lefts.batchCount(),
              (index, worker, consumer) -> {
                Prober prober = new Prober(shape, table, matchedRight, job, consumer);
                Batch batch = lefts.batch(index);
                return prober.pair(batch, matchedLeft[index])
                    && (!last || prober.emitLeft(batch, matchedLeft[index]));
              }));
      emitUnmatchedRight(table, matchedRight, out);
      from = to;
    }
  }

  private static int endOfTableful(RowStore rows, int from, Workspace.Reservation memory) {
    RowStore.Size size = rows.size(from);
    int to = from + 1;
    while (to < rows.batchCount() && fits(size.plus(rows.size(to)), memory)) {
      size = size.plus(rows.size(to++));
    }
    return to;
  }
}
