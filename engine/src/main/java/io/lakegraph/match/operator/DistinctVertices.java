package io.lakegraph.match.operator;

import io.lakegraph.data.Batch;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import io.lakegraph.plan.Executable;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.UnaryNode;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/** Passes each vertex of a one-column input once, as it first comes, by marking it in a bit set. */
public record DistinctVertices(PlanNode input, int vertexCapacity)
    implements UnaryNode, Executable {
  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new DistinctVertices(newInput, vertexCapacity);
  }

  @Override
  public Flow flow(List<Flow> inputs, Job job) {
    return consumers -> {
      AtomicLongArray seen = new AtomicLongArray(vertexCapacity / Long.SIZE + 1);
      inputs.get(0).run(worker -> new Marker(seen, consumers.apply(worker)));
    };
  }

  @Override
  public String describe() {
    return "DistinctVertices " + Plans.listed(outputs());
  }

  private static final class Marker extends Stage {
    private final AtomicLongArray seen;

    Marker(AtomicLongArray seen, BatchConsumer out) {
      super(out);
      this.seen = seen;
    }

    @Override
    public boolean accept(Batch batch) {
      long[] vertices = Columns.longs(batch, 0);
      int[] rows = new int[batch.size()];
      int count = 0;
      for (int row = 0; row < rows.length; row++) {
        if (mark((int) vertices[row])) {
          rows[count++] = row;
        }
      }
      return count == 0 || out.accept(batch.gather(rows, count));
    }

    private boolean mark(int vertex) {
      int index = vertex >>> 6;
      long bit = 1L << vertex;
      for (long word = seen.getOpaque(index); (word & bit) == 0; word = seen.get(index)) {
        if (seen.compareAndSet(index, word, word | bit)) {
          return true;
        }
      }
      return false;
    }
  }
}
