package io.lakegraph.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.data.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class JobTest {
  private final Job job = new Job(3, 10, MemoryBudget.withDefaults());

  @Test
  void aFunctionsJobIsCancelledWithItsCallers() {
    Job job = new Job(1, 1, MemoryBudget.withDefaults());
    List<Job> inner = new ArrayList<>();
    job.parallel(1, (task, worker) -> inner.add(Job.ofCaller()));
    job.cancel();
    assertThatThrownBy(inner.get(0)::checkCancelled).hasMessageContaining("cancelled");
    Job.ofCaller().checkCancelled();
  }

  @Test
  void aFailureStopsTheOtherWorkersButNotLaterWork() {
    assertThatThrownBy(
            () ->
                job.parallel(
                    Integer.MAX_VALUE - 10,
                    (task, worker) -> {
                      if (task == 100) {
                        throw new IllegalStateException("task 100");
                      }
                    }))
        .hasMessage("task 100");
    AtomicInteger total = new AtomicInteger();
    job.parallel(100, (task, worker) -> total.addAndGet(task));
    assertThat(total).hasValue(4950);
  }

  @Test
  void oneConsumerThatHasEnoughEndsTheFlowAndEveryConsumerIsFinished() {
    AtomicInteger open = new AtomicInteger();
    AtomicInteger earlier = new AtomicInteger();
    job.morsels(
            "counting", Integer.MAX_VALUE - 10, (morsel, worker, out) -> out.accept(new Batch(1)))
        .run(
            worker -> {
              open.incrementAndGet();
              return new BatchConsumer() {
                @Override
                public boolean accept(Batch batch) {
                  earlier.addAndGet(worker.morsel() < 500 ? 1 : 0);
                  return worker.morsel() != 500;
                }

                @Override
                public void finish() {
                  open.decrementAndGet();
                }
              };
            });
    assertThat(earlier).hasValue(500);
    assertThat(open).hasValue(0);
  }
}
