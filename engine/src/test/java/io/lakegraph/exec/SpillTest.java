package io.lakegraph.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.data.GraphPath;
import io.lakegraph.data.Kind;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.exec.batch.Batches;
import io.lakegraph.exec.spill.BatchCodec;
import io.lakegraph.expr.Literal;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.MemoryBudget;
import io.lakegraph.plan.Aggregate;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.plan.Join;
import io.lakegraph.plan.Limit;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Sort;
import io.lakegraph.plan.SortKey;
import io.lakegraph.plan.Window;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each input is more than ten times the budget. */
class SpillTest {
  private static final int ROWS = 200_000;
  private static final long BUDGET = 512 << 10;

  @TempDir Path folder;

  private final Numbers numbers = Numbers.upTo(ROWS);
  private final Sort sort =
      new Sort(numbers, List.of(new SortKey(numbers.scrambled(), false, true)), Limit.ALL);

  private Batch run(PlanNode plan) {
    MemoryBudget budget = new MemoryBudget(BUDGET, folder);
    try (Executor executor = new Executor(new Job(2, 512, budget))) {
      Batch rows = Batches.concat(executor.collect(plan));
      assertThat(budget.spilledBytes()).isGreaterThan(10 * BUDGET);
      assertThat(budget.reservedBytes()).isZero();
      assertThat(folder).isEmptyDirectory();
      return rows;
    }
  }

  private static long[] longs(Batch rows, int column) {
    return Arrays.copyOf(((LongVector) rows.column(column)).values(), rows.size());
  }

  private static void assertHoldsEachNumberOnce(Batch rows, int numberColumn, int textColumn) {
    long[] values = longs(rows, numberColumn);
    assertThat(IntStream.range(0, ROWS))
        .allMatch(row -> ("n" + values[row]).equals(rows.column(textColumn).get(row)));
    assertThat(Arrays.stream(values).sorted().toArray())
        .isEqualTo(LongStream.range(0, ROWS).toArray());
  }

  @Test
  void sorts() {
    Batch rows = run(sort);
    assertHoldsEachNumberOnce(rows, 0, 2);
    assertThat(longs(rows, 1)).isSorted();
  }

  @Test
  void joins() {
    Numbers right = Numbers.upTo(ROWS);
    List<Join.Key> keys = List.of(new Join.Key(numbers.scrambled(), right.scrambled(), false));
    assertHoldsEachNumberOnce(
        run(new Join(Join.Style.FULL, numbers, right, keys, Literal.TRUE, null)), 0, 5);
  }

  @Test
  void aggregates() {
    List<AggregateCall> calls = List.of(Oracle.call("sum", numbers.number()));
    assertHoldsEachNumberOnce(
        run(new Aggregate(numbers, List.of(numbers.outputs().get(2)), calls)), 1, 0);
  }

  @Test
  void computesWindows() {
    List<AggregateCall> calls = List.of(Oracle.call("max", numbers.number()));
    assertHoldsEachNumberOnce(
        run(
            new Window(
                numbers, List.of(numbers.scrambled()), List.of(), Window.Frame.DEFAULT, calls)),
        3,
        2);
  }

  @Test
  void namesAFolderThatCannotBeWritten() {
    MemoryBudget budget = new MemoryBudget(BUDGET, folder.resolve("missing"));
    try (Executor executor = new Executor(new Job(2, 512, budget))) {
      assertThatThrownBy(() -> executor.collect(sort))
          .hasMessageContaining("cannot create a spill file in " + budget.spillFolder());
    }
    assertThat(budget.reservedBytes()).isZero();
  }

  @Test
  void nestedValuesComeBackAsTheyWent() {
    Type row =
        Type.row(List.of(new Field("day", Type.DATE), new Field("price", Type.decimal(38, 3))));
    List<Type> types = List.of(Type.map(Type.VARCHAR, Type.array(row)), Type.of(Kind.PATH));
    List<Object> sale =
        List.of(LocalDate.of(2024, 2, 29), new BigDecimal("-12345678901234567890123.450"));
    List<List<Object>> rows =
        List.of(
            Arrays.asList(
                Map.of("é", Arrays.asList(sale, null, Arrays.asList(null, null)), "", List.of()),
                null),
            Arrays.asList(null, new GraphPath(List.of(4L, 2L), List.of(1L << 40), 2.5)),
            Arrays.asList(Map.of(), new GraphPath(List.of(7L), List.of(), 0)));
    Batch decoded = BatchCodec.decode(BatchCodec.encode(Batch.of(types, rows)), types);
    assertThat(IntStream.range(0, decoded.size()).mapToObj(decoded::row)).isEqualTo(rows);
  }
}
