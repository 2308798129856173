package io.lakegraph.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Type;
import io.lakegraph.data.ValueOrder;
import io.lakegraph.exec.batch.Batches;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.MemoryBudget;
import io.lakegraph.plan.Aggregate;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.UnionAll;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AggregateTest {
  @ParameterizedTest
  @EnumSource
  void agreesWithBoxedGrouping(Route route) {
    for (int seed = 0; seed < 150; seed++) {
      Random random = new Random(seed);
      int keyCount = random.nextInt(4);
      Table table =
          Oracle.measures(
              random,
              seed % 10 == 0 ? 0 : random.nextInt(300),
              2 + random.nextInt(40),
              Route.keyTypes(random, keyCount));
      List<AggregateCall> calls = Oracle.randomCalls(random, table, true);
      Map<List<Object>, List<List<Object>>> groups = new TreeMap<>(ValueOrder::compare);
      if (keyCount == 0) {
        groups.put(List.of(), new ArrayList<>());
      }
      for (List<Object> row : table.rows()) {
        groups.computeIfAbsent(row.subList(5, 5 + keyCount), key -> new ArrayList<>()).add(row);
      }
      List<List<Object>> expected = new ArrayList<>();
      groups.forEach(
          (key, rows) ->
              expected.add(
                  Plans.concat(
                      key,
                      calls.stream()
                          .map(call -> Oracle.aggregate(call, table.outputs(), rows))
                          .toList())));
      route.assertRowsInAnyOrder(
          new Aggregate(table, table.outputs().subList(5, 5 + keyCount), calls), expected);
    }
  }

  @Test
  void mergesLargeTablesOfKeysThatSeldomRepeat() {
    Numbers numbers = Numbers.upTo(700_000);
    Numbers again = Numbers.upTo(1000);
    List<Symbol> outputs = numbers.outputs().stream().map(Symbol::copy).toList();
    AggregateCall count = Oracle.call("count");
    PlanNode groups =
        new Aggregate(
            new UnionAll(List.of(numbers, again), outputs),
            List.of(outputs.get(1)),
            List.of(count));
    PlanNode histogram =
        new Aggregate(groups, List.of(count.output()), List.of(Oracle.call("count")));
    try (Executor executor = new Executor(new Job(2, 2048, MemoryBudget.withDefaults()))) {
      Batch result = Batches.concat(executor.collect(histogram));
      assertThat(IntStream.range(0, result.size()).mapToObj(result::row))
          .containsExactlyInAnyOrder(List.of(1L, 699_000L), List.of(2L, 1000L));
    }
  }

  @ParameterizedTest
  @EnumSource
  void overflowDependsOnTheTotalAlone(Route route) {
    long most = Long.MAX_VALUE;
    for (boolean grouped : List.of(false, true)) {
      assertThat(over(route, "sum", grouped, most, most, most, -most, -most, -most, -most, -1))
          .isEqualTo(Long.MIN_VALUE);
      assertThat(over(route, "avg", grouped, most, most, most)).isEqualTo((double) most);
      assertThatThrownBy(() -> over(route, "sum", grouped, most, 1))
          .hasMessageContaining("sum(x) is 9223372036854775808, which does not fit BIGINT");
      assertThatThrownBy(() -> over(route, "sum", grouped, -most, -2))
          .hasMessageContaining("is -9223372036854775809");
    }
  }

  @Test
  void keepsTheExtremeLongsAndTheVarianceOfCloseValues() {
    assertThat(over(Route.PLAIN, "min", true, Long.MAX_VALUE)).isEqualTo(Long.MAX_VALUE);
    assertThat(over(Route.PLAIN, "max", false, Long.MIN_VALUE)).isEqualTo(Long.MIN_VALUE);
    long large = 1_000_000_000_000L;
    assertThat(over(Route.PLAIN, "variance", false, large + 1, large + 2, large + 3))
        .isEqualTo(1.0);
  }

  private static Object over(Route route, String function, boolean grouped, long... values) {
    Symbol key = new Symbol("key", Type.BIGINT);
    Symbol x = new Symbol("x", Type.BIGINT);
    Table table =
        new Table(
            List.of(key, x), Arrays.stream(values).mapToObj(v -> List.<Object>of(1L, v)).toList());
    PlanNode plan =
        new Aggregate(table, grouped ? List.of(key) : List.of(), List.of(Oracle.call(function, x)));
    return route.rows(plan).get(0).get(grouped ? 1 : 0);
  }

  @Test
  void explainsWrongArguments() {
    Symbol text = new Symbol("text", Type.VARCHAR);
    Symbol number = new Symbol("number", Type.INT);
    assertThatThrownBy(() -> Oracle.call("sum", text))
        .hasMessageContaining("the argument of sum must be a number, not VARCHAR");
    assertThatThrownBy(() -> Oracle.call("avg"))
        .hasMessageContaining("avg takes 1 argument, not 0");
    assertThatThrownBy(() -> Oracle.call("percentile", number, Literal.of(101)))
        .hasMessageContaining("argument 2 of percentile must be from 0 to 100");
    assertThatThrownBy(() -> Oracle.call("string_agg", text, text))
        .hasMessageContaining("argument 2 of string_agg must be a constant");
  }
}
