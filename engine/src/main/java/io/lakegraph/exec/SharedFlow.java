package io.lakegraph.exec;

import io.lakegraph.exec.spill.RowStore;
import io.lakegraph.exec.spill.Workspace;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Worker;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs its input once, when first asked, and gives the same rows to every use. */
final class SharedFlow implements Flow {
  private final Flow input;
  private final Workspace workspace;
  private final boolean sorted;
  private @Nullable RowStore rows;

  SharedFlow(Flow input, Workspace workspace, boolean sorted) {
    this.sorted = sorted;
    this.input = input;
    this.workspace = workspace;
  }

  @Override
  public void run(Function<Worker, BatchConsumer> consumers) {
    String activity = "reading a shared result";
    (sorted ? rows().serialFlow(activity) : rows().flow(activity)).run(consumers);
  }

  private synchronized RowStore rows() {
    if (rows == null) {
      rows = RowStore.of(input, workspace);
    }
    return rows;
  }
}
