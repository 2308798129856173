package io.lakegraph.exec;

import io.lakegraph.data.Batch;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.exec.batch.Batches;
import io.lakegraph.exec.batch.MorselBatch;
import io.lakegraph.exec.hash.KeyTable;
import io.lakegraph.exec.spill.Workspace;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.FlowSequence;
import io.lakegraph.flow.Job;
import io.lakegraph.plan.Recursion;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Recursion}. Each round is given out before the next is computed, so a LIMIT ends a
 * recursion that would not end by itself.
 */
final class Rounds {
  private final Job job;
  private final Recursion node;
  private List<Batch> previous = List.of();

  Rounds(Job job, Recursion node) {
    this.job = job;
    this.node = node;
  }

  /** The rows of whichever round came last when the flow is run. */
  Flow previousRound() {
    return consumers -> {
      List<Batch> batches = previous;
      job.morsels(
              "recursing",
              batches.size(),
              (index, worker, out) -> job.emit(batches.get(index), out))
          .run(consumers);
    };
  }

  Flow flow(Flow seed, Flow step) {
    return consumers -> {
      FlowSequence out = new FlowSequence(job, consumers);
      KeyTable seen = node.distinct() ? KeyTable.of(Symbol.types(node.outputs())) : null;
      try (Workspace workspace = new Workspace(job)) {
        Workspace.Reservation memory = workspace.reservation(job.threads());
        long number = 0;
        do {
          job.checkCancelled();
          previous = new Round(number, seen, memory).collect(number == 0 ? seed : step);
          number++;
        } while (!previous.isEmpty() && out.run(previousRound()));
      } finally {
        previous = List.of();
      }
      out.finish();
    };
  }

  private final class Round {
    private final long number;
    private final @Nullable KeyTable seen;
    private final Workspace.Reservation memory;
    private final List<MorselBatch> parts = new ArrayList<>();
    private long bytes = previous.stream().mapToLong(Batches::heldBytes).sum();

    Round(long number, @Nullable KeyTable seen, Workspace.Reservation memory) {
      this.number = number;
      this.seen = seen;
      this.memory = memory;
    }

    List<Batch> collect(Flow flow) {
      flow.run(worker -> batch -> add(worker.morsel(), batch));
      List<Batch> batches = MorselBatch.inRowOrder(parts);
      boolean crumbs = batches.size() > 1 && Batches.rows(batches) <= job.batchRows();
      return crumbs ? List.of(Batches.concat(batches)) : batches;
    }

    private synchronized boolean add(long morsel, Batch batch) {
      Batch added = seen == null ? Batches.compact(batch) : unseen(batch, seen);
      if (added.size() > 0) {
        parts.add(new MorselBatch(morsel, added));
        bytes += Batches.heldBytes(added);
      }
      if (!memory.resize(bytes + (seen == null ? 0 : seen.estimatedBytes()))
          || (seen != null && seen.isFull())) {
        throw new LakegraphException(
            ErrorCode.OUT_OF_MEMORY,
            "WITH RECURSIVE outgrew the memory budget in round " + number,
            "Check that it ends: bound its depth with WHERE, or drop repeated rows with UNION."
                + " If it does, raise lakegraph.memory.bytes.");
      }
      return true;
    }
  }

  private static Batch unseen(Batch batch, KeyTable seen) {
    int before = seen.size();
    seen.add(batch.columns(0, batch.columnCount()), batch.size(), new int[batch.size()]);
    return new Batch(seen.size() - before, seen.keys(before, seen.size() - before));
  }
}
