package io.lakegraph.exec;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Type;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import io.lakegraph.plan.Executable;
import io.lakegraph.plan.LeafNode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A leaf of the numbers from 0, a scrambled form of each, and a text; it counts the rows read. */
record Numbers(long count, List<Symbol> outputs, AtomicLong read) implements LeafNode, Executable {
  /** More than any test could read. */
  static final long ENDLESS = 1L << 30;

  static Numbers upTo(long count) {
    return new Numbers(
        count,
        List.of(
            new Symbol("number", Type.BIGINT),
            new Symbol("scrambled", Type.BIGINT),
            new Symbol("text", Type.VARCHAR)),
        new AtomicLong());
  }

  static long scramble(long number) {
    return number * 0x9E37_79B9_7F4A_7C15L;
  }

  Symbol number() {
    return outputs.get(0);
  }

  Symbol scrambled() {
    return outputs.get(1);
  }

  @Override
  public Flow flow(List<Flow> inputs, Job job) {
    return job.ranges(
        "counting",
        (int) count,
        (from, size) -> {
          read.addAndGet(size);
          List<List<Object>> rows = new ArrayList<>();
          for (long number = from; number < from + size; number++) {
            rows.add(List.of(number, scramble(number), "n" + number));
          }
          return Batch.of(Symbol.types(outputs), rows);
        });
  }

  @Override
  public String describe() {
    return "Numbers";
  }
}
