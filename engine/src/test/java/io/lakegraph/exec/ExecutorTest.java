package io.lakegraph.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.data.Type;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.Job;
import io.lakegraph.function.Functions;
import io.lakegraph.plan.Aggregate;
import io.lakegraph.plan.Filter;
import io.lakegraph.plan.Join;
import io.lakegraph.plan.Limit;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Project;
import io.lakegraph.plan.Recursion;
import io.lakegraph.plan.Shared;
import io.lakegraph.plan.UnionAll;
import io.lakegraph.plan.Unnest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExecutorTest {
  private final Symbol n = new Symbol("n", Type.BIGINT);

  private static List<List<Object>> column(LongStream values) {
    return values.mapToObj(List::<Object>of).toList();
  }

  private static PlanNode numberOf(Numbers numbers) {
    return Plans.select(numbers, List.of(numbers.number()));
  }

  private PlanNode remainders(Numbers numbers, long divisor) {
    return new Project(
        numbers, List.of(n), List.of(Functions.call("%", numbers.number(), Literal.of(divisor))));
  }

  @ParameterizedTest
  @EnumSource
  void aLimitTakesTheFirstRowsAndStopsItsInput(Route route) {
    Numbers numbers = Numbers.upTo(Numbers.ENDLESS);
    Expr even =
        Functions.call("=", Functions.call("%", numbers.number(), Literal.of(2)), Literal.of(0));
    route.assertRows(
        new Limit(new Filter(numberOf(numbers), even), 100, 300),
        column(LongStream.range(100, 400).map(i -> 2 * i)));
    assertThat(route.rows(new Limit(numbers, 0, 0))).isEmpty();
    assertThat(route.rows(new Limit(numbers, 140_000, 7))).hasSize(7);
    route.assertRows(new Limit(numberOf(Numbers.upTo(2)), 1, Limit.ALL), column(LongStream.of(1)));
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "TINY_BATCHES", "SMALL_BUDGET"})
  void aDistinctUnderALimitStopsEarly(Route route) {
    Numbers numbers = Numbers.upTo(Numbers.ENDLESS);
    assertThat(
            route.rows(new Limit(Aggregate.distinct(remainders(numbers, 50), List.of(n)), 5, 20)))
        .hasSize(20)
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @EnumSource
  void aUnionKeepsTheOrderOfItsInputs(Route route) {
    PlanNode inner =
        new UnionAll(
            List.of(numberOf(Numbers.upTo(0)), numberOf(Numbers.upTo(40))), List.of(n.copy()));
    route.assertRows(
        new UnionAll(
            List.of(numberOf(Numbers.upTo(90)), inner, numberOf(Numbers.upTo(7))), List.of(n)),
        column(LongStream.of(90, 40, 7).flatMap(end -> LongStream.range(0, end))));
  }

  @ParameterizedTest
  @EnumSource
  void unnestsInOrder(Route route) {
    Table table = Table.random(new Random(3), 100, 30, List.of(Type.array(Type.VARCHAR)));
    List<List<Object>> expected = new ArrayList<>();
    for (List<Object> row : table.rows()) {
      List<?> elements = row.get(0) == null ? List.of() : (List<?>) row.get(0);
      for (int i = 0; i < elements.size(); i++) {
        expected.add(Plans.concat(row, Arrays.asList(elements.get(i), i + 1L)));
      }
    }
    route.assertRows(
        new Unnest(table, table.column(0), new Symbol("element", Type.VARCHAR), n), expected);
  }

  @ParameterizedTest
  @EnumSource
  void aSharedRelationIsComputedOnce(Route route) {
    Numbers numbers = Numbers.upTo(500);
    List<PlanNode> uses =
        List.of(
            new Shared("key", numberOf(numbers), List.of(n.copy())),
            new Shared("key", numberOf(numbers), List.of(n.copy())));
    route.assertRows(
        new UnionAll(uses, List.of(n)), column(LongStream.range(0, 1000).map(i -> i % 500)));
    assertThat(numbers.read()).hasValue(500);
  }

  /** From 0, each number leads to its successor on a ring, by a join with the ring's numbers. */
  private Recursion ring(Numbers numbers, boolean distinct) {
    Symbol last = n.copy();
    Join join =
        new Join(
            Join.Style.INNER,
            new Recursion.PreviousRound("ring", List.of(last)),
            numbers,
            List.of(new Join.Key(last, numbers.number(), false)),
            Literal.TRUE,
            null);
    Expr next =
        Functions.call(
            "%", Functions.call("+", numbers.number(), Literal.of(1)), Literal.of(numbers.count()));
    PlanNode step = new Project(join, List.of(n.copy()), List.of(next));
    return new Recursion("ring", numberOf(Numbers.upTo(1)), step, distinct, List.of(n));
  }

  @Test
  void aRecursionEndsAtRepeatsOrAtALimitAndBuildsItsJoinOnce() {
    Numbers numbers = Numbers.upTo(300);
    Route.TINY_BATCHES.assertRows(ring(numbers, true), column(LongStream.range(0, 300)));
    assertThat(numbers.read()).hasValue(300);
    Route.TINY_BATCHES.assertRows(
        new Limit(ring(numbers, false), 0, 700),
        column(LongStream.range(0, 700).map(i -> i % 300)));
  }

  @Test
  void aRecursionThatOutgrowsMemorySaysSo() {
    PlanNode previous = new Recursion.PreviousRound("doubling", List.of(n.copy()));
    PlanNode step = new UnionAll(List.of(previous, previous), List.of(n.copy()));
    Recursion doubling =
        new Recursion("doubling", numberOf(Numbers.upTo(1)), step, false, List.of(n));
    assertThatThrownBy(() -> Route.SMALL_BUDGET.rows(doubling))
        .hasMessageContaining("WITH RECURSIVE outgrew the memory budget in round")
        .hasMessageContaining("OUT_OF_MEMORY");
  }

  @Test
  void cancellingStopsWorkThatGivesNoRows() {
    Numbers left = Numbers.upTo(2048);
    Numbers right = Numbers.upTo(2048);
    Join never = Join.on(Join.Style.INNER, Numbers.upTo(Numbers.ENDLESS), right, Literal.FALSE);
    for (PlanNode plan :
        List.of(
            never, new Aggregate(ring(left, false), List.of(), List.of(Oracle.call("count"))))) {
      Job job = Job.withDefaults();
      CompletableFuture<Void> canceller =
          CompletableFuture.runAsync(
              job::cancel, CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS));
      try (Executor executor = new Executor(job)) {
        assertThatThrownBy(() -> executor.collect(plan)).hasMessageContaining("CANCELLED");
      }
      canceller.join();
      assertThat(job.memory().reservedBytes()).isZero();
    }
  }

  @Test
  void profilesCountEachOperatorsRows() {
    Numbers numbers = Numbers.upTo(5000);
    PlanNode distinct = Aggregate.distinct(remainders(numbers, 7), List.of(n));
    try (Executor executor = Executor.profiling(Job.withDefaults())) {
      assertThat(executor.statistics(distinct)).isEqualTo("not run");
      executor.collect(distinct);
      assertThat(executor.statistics(numbers)).matches("5,000 rows, \\d+\\.\\d ms");
      assertThat(executor.statistics(distinct)).startsWith("7 rows, ");
    }
  }
}
