package io.lakegraph.flow;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes flows that are run one after another look like one flow to their consumers: each worker
 * keeps its consumer, and morsel numbers go on rising.
 */
public final class FlowSequence {
  private final Function<Worker, BatchConsumer> consumers;
  private final @Nullable Lane[] lanes;
  private volatile boolean stopped;

  private record Lane(Worker worker, BatchConsumer consumer) {}

  public FlowSequence(Job job, Function<Worker, BatchConsumer> consumers) {
    this.consumers = consumers;
    this.lanes = new Lane[job.threads()];
  }

  /** The rows of each flow in turn. */
  public static Flow concat(Job job, List<Flow> flows) {
    return consumers -> {
      FlowSequence sequence = new FlowSequence(job, consumers);
      flows.forEach(sequence::run);
      sequence.finish();
    };
  }

  /** Runs the flow if more rows are wanted, and tells whether they still are. */
  public boolean run(Flow flow) {
    if (stopped) {
      return false;
    }
    long firstMorsel = firstFreeMorsel();
    flow.run(
        worker ->
            batch -> {
              Lane lane = lane(worker.index());
              lane.worker.startMorsel(firstMorsel + worker.morsel());
              boolean more = lane.consumer.accept(batch);
              if (!more) {
                stopped = true;
              }
              return more;
            });
    return !stopped;
  }

  public boolean wantsMore() {
    return !stopped;
  }

  /** To be called after the last flow. */
  public void finish() {
    for (Lane lane : lanes) {
      if (lane != null) {
        lane.consumer.finish();
      }
    }
  }

  private Lane lane(int index) {
    Lane lane = lanes[index];
    if (lane == null) {
      Worker worker = new Worker(index);
      lane = new Lane(worker, consumers.apply(worker));
      lanes[index] = lane;
    }
    return lane;
  }

  private long firstFreeMorsel() {
    long first = 0;
    for (Lane lane : lanes) {
      first = Math.max(first, lane == null ? 0 : lane.worker.morsel() + 1);
    }
    return first;
  }
}
