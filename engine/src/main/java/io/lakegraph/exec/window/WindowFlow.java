package io.lakegraph.exec.window;

import io.lakegraph.data.Batch;
import io.lakegraph.exec.batch.Batches;
import io.lakegraph.exec.batch.Projection;
import io.lakegraph.exec.sort.SortColumn;
import io.lakegraph.exec.sort.Sorter;
import io.lakegraph.exec.spill.Workspace;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.FlowSequence;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.Worker;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Runs a {@link Window}: sorts by partition and order, cuts the sorted rows into chunks of whole
 * partitions, and computes a chunk on each thread. Each partition must fit in the heap, unless the
 * calls are all of those that a {@link Ranker} computes.
 */
public final class WindowFlow implements Flow {
  private static final int BATCHES_PER_CHUNK = 16;

  private final Job job;
  private final Window node;
  private final Flow input;
  private final List<SortColumn> partition = new ArrayList<>();
  private final List<SortColumn> order;

  public WindowFlow(Job job, Window node, Flow input) {
    this.job = job;
    this.node = node;
    this.input = input;
    List<Symbol> layout = node.input().outputs();
    for (int position : Projection.positions(node.partition(), layout)) {
      partition.add(new SortColumn(position, false, true));
    }
    this.order = SortColumn.of(node.order(), layout);
  }

  @Override
  public void run(Function<Worker, BatchConsumer> consumers) {
    FlowSequence out = new FlowSequence(job, consumers);
    try (Workspace workspace = new Workspace(job)) {
      Sorter sorter = new Sorter(workspace, Plans.concat(partition, order));
      input.run(sorter::input);
      if (Ranker.computesAll(node.calls()) && (partition.isEmpty() || sorter.hasSpilled())) {
        out.run(
            job.morsels(
                "ranking",
                1,
                (morsel, worker, consumer) ->
                    sorter.drain(new Ranker(node.calls(), partition, order, consumer))));
      } else {
        Chunker chunker = new Chunker(out, workspace.guaranteedBytesPerThread() / 4);
        if (sorter.drain(chunker)) {
          chunker.finish();
        }
      }
    }
    out.finish();
  }

  private Batch compute(Batch chunk) {
    WindowRows rows = new WindowRows(chunk, partition, order);
    return chunk.append(new WindowFunctions(node, rows, job).columns());
  }

  private final class Chunker implements BatchConsumer {
    private final FlowSequence out;
    private final long chunkBytes;
    private final List<List<Batch>> closed = new ArrayList<>();
    private List<Batch> open = new ArrayList<>();
    private long openBytes;

    Chunker(FlowSequence out, long chunkBytes) {
      this.out = out;
      this.chunkBytes = chunkBytes;
    }

    @Override
    public boolean accept(Batch batch) {
      int continuing = batch.size();
      if (open.size() >= BATCHES_PER_CHUNK || openBytes > chunkBytes) {
        Batch last = open.get(open.size() - 1);
        continuing = SortColumn.countBefore(partition, batch, last, last.size() - 1, true);
      }
      open.add(batch.slice(0, continuing));
      openBytes += batch.estimatedBytes();
      if (continuing < batch.size()) {
        closed.add(open);
        open = new ArrayList<>(List.of(batch.slice(continuing, batch.size() - continuing)));
        openBytes = 0;
      }
      return closed.size() < job.threads() || computeClosed();
    }

    @Override
    public void finish() {
      if (!open.isEmpty()) {
        closed.add(open);
      }
      computeClosed();
    }

    private boolean computeClosed() {
      boolean more =
          out.run(
              job.morsels(
                  "computing windows",
                  closed.size(),
                  (index, worker, consumer) -> {
                    Batch chunk = Batches.concat(closed.get(index));
                    closed.get(index).clear();
                    return job.emit(compute(chunk), consumer);
                  }));
      closed.clear();
      return more;
    }
  }
}
