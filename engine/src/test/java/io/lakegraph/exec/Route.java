package io.lakegraph.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.data.ValueOrder;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.MemoryBudget;
import io.lakegraph.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A way to run a plan. The rows must not depend on it. */
enum Route {
  PLAIN(1, 2048, 1L << 30),
  TINY_BATCHES(3, 5, 1L << 30),
  SMALL_BUDGET(2, 16, 40_000),
  NO_BUDGET(3, 3, 1);

  /** The kinds of keys that the tables and the sort treat differently. */
  static final List<Type> KEY_TYPES =
      List.of(
          Type.INT,
          Type.BIGINT,
          Type.DOUBLE,
          Type.VARCHAR,
          Type.BOOLEAN,
          Type.of(Kind.VERTEX),
          Type.decimal(10, 2),
          Type.decimal(30, 2),
          Type.array(Type.DOUBLE));

  private final int threads;
  private final int batchRows;
  private final long budget;

  Route(int threads, int batchRows, long budget) {
    this.threads = threads;
    this.batchRows = batchRows;
    this.budget = budget;
  }

  static List<Type> keyTypes(Random random, int count) {
    return random.ints(count, 0, KEY_TYPES.size()).mapToObj(KEY_TYPES::get).toList();
  }

  Job job() {
    return new Job(
        threads, batchRows, new MemoryBudget(budget, MemoryBudget.withDefaults().spillFolder()));
  }

  /** The plan's rows in row order. Also checks that no batch is empty and no memory is kept. */
  List<List<Object>> rows(PlanNode plan) {
    Job job = job();
    List<List<Object>> rows = new ArrayList<>();
    try (Executor executor = new Executor(job)) {
      for (Batch batch : executor.collect(plan)) {
        assertThat(batch.size()).isPositive();
        IntStream.range(0, batch.size()).forEach(row -> rows.add(batch.row(row)));
      }
    }
    assertThat(job.memory().reservedBytes()).isZero();
    return rows;
  }

  void assertRowsInAnyOrder(PlanNode plan, List<List<Object>> expected) {
    assertSame(plan, sorted(rows(plan)), sorted(expected));
  }

  void assertRows(PlanNode plan, List<List<Object>> expected) {
    assertSame(plan, rows(plan), expected);
  }

  private static List<List<Object>> sorted(List<List<Object>> rows) {
    return rows.stream().sorted(ValueOrder::compare).toList();
  }

  private void assertSame(PlanNode plan, List<List<Object>> actual, List<List<Object>> expected) {
    String context = this + " " + plan.describe() + " " + Symbol.types(plan.outputs());
    assertThat(actual.size()).as(context).isEqualTo(expected.size());
    for (int row = 0; row < actual.size(); row++) {
      if (!isClose(actual.get(row), expected.get(row))) {
        assertThat(actual.get(row)).as(context).isEqualTo(expected.get(row));
      }
    }
  }

  private static boolean isClose(List<Object> actual, List<Object> expected) {
    return actual.size() == expected.size()
        && IntStream.range(0, actual.size())
            .allMatch(
                i ->
                    ValueOrder.compare(actual.get(i), expected.get(i)) == 0
                        || (actual.get(i) instanceof Double x
                            && expected.get(i) instanceof Double y
                            && Math.abs(x - y) < 1e-7));
  }
}
