package io.lakegraph.match;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.exec.Executor;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.MemoryBudget;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.match.RandomGraph.Arc;
import io.lakegraph.match.RandomGraph.Node;
import io.lakegraph.plan.Aggregate;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.plan.Filter;
import io.lakegraph.plan.Join;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Project;
import io.lakegraph.plan.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Fixed patterns on random graphs, against a matcher that tries every assignment. */
class RandomPatternTest {
  private static final int SEEDS = 400;

  @Test
  void listsEveryMatchOnce() {
    forEachCase(
        c -> {
          List<Symbol> outputs = c.some(Plans.concat(c.pattern.vertices, c.pattern.edges));
          PlanNode plan = MatchPlanner.plan(c.match(Values.oneRow(), outputs), 1);
          assertThat(tally(c.rows(plan, outputs))).isEqualTo(tally(c.expected(outputs)));
        });
  }

  @Test
  void keepsEachDistinctRowWhenDuplicatesDoNotMatter() {
    forEachCase(
        c -> {
          List<Symbol> outputs = c.few(c.pattern.vertices);
          PlanNode plan = MatchPlanner.plan(c.match(Values.oneRow(), outputs), 1, false);
          assertThat(Set.copyOf(c.rows(plan, outputs))).isEqualTo(Set.copyOf(c.expected(outputs)));
        });
  }

  @Test
  void countsWithoutListing() {
    forEachCase(
        c -> {
          List<Symbol> keys = c.few(c.pattern.vertices);
          Symbol count = new Symbol("count", Type.BIGINT);
          Match match = c.match(Values.oneRow(), keys);
          Aggregate aggregate =
              new Aggregate(match, keys, List.of(AggregateCall.of(count, "count", List.of())));
          Map<List<Object>, Long> expected = tally(c.expected(keys));
          if (keys.isEmpty()) {
            expected.putIfAbsent(List.of(), 0L);
          }
          PlanNode plan = MatchPlanner.planAggregate(aggregate, match, 1);
          assertThat(c.counts(plan, keys, count)).isEqualTo(expected);
        });
  }

  @Test
  void goesOnFromBoundVertices() {
    forEachCase(
        c -> {
          List<Symbol> bound = c.few(c.pattern.vertices);
          List<Symbol> outputs = c.some(Plans.concat(c.pattern.vertices, c.pattern.edges));
          double guess = Math.pow(10, c.random.nextInt(5));
          PlanNode plan = MatchPlanner.plan(c.match(c.everyTuple(bound), outputs), guess);
          assertThat(tally(c.rows(plan, outputs))).isEqualTo(tally(c.expected(outputs)));
        });
  }

  @Test
  void countsForEachRowInAnExpression() {
    AtomicInteger expressions = new AtomicInteger();
    forEachCase(
        c -> {
          List<Symbol> bound = c.few(c.pattern.vertices);
          PlanNode input = c.everyTuple(bound);
          Expr count = MatchPlanner.countExpression(c.match(input, bound), 1000);
          Expr exists = MatchPlanner.existsExpression(c.match(input, bound), 1000);
          if (count != null && exists != null) {
            expressions.incrementAndGet();
            assertThat(c.counts(new Filter(input, exists), bound, count))
                .isEqualTo(tally(c.expected(bound)));
          }
        });
    assertThat(expressions).hasValueGreaterThan(SEEDS / 10);
  }

  private static void forEachCase(Consumer<Trial> test) {
    for (int seed = 0; seed < SEEDS; seed++) {
      Trial trial = new Trial(seed);
      try {
        if (trial.matches != null) {
          test.accept(trial);
        }
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("seed " + seed + ", plan\n" + explain(trial.lastPlan, ""), e);
      }
    }
  }

  private static String explain(PlanNode node, String indent) {
    StringBuilder text = new StringBuilder(indent + node.describe() + "\n");
    node.inputs().forEach(input -> text.append(explain(input, indent + "  ")));
    return text.toString();
  }

  private static Map<List<Object>, Long> tally(List<List<Object>> rows) {
    return rows.stream()
        .collect(Collectors.groupingBy(row -> row, HashMap::new, Collectors.counting()));
  }

  /** One graph and one pattern. An element is compared as its label, then its id or serial. */
  private static final class Trial {
    final Random random;
    final GraphSnapshot graph;
    final RandomPattern pattern;
    final List<Map<Symbol, Object>> matches;
    PlanNode lastPlan = Values.oneRow();

    Trial(int seed) {
      random = new Random(new SplittableRandom(seed).nextLong());
      RandomGraph data = new RandomGraph(random);
      graph = data.snapshot();
      pattern = new RandomPattern(random, graph);
      matches = pattern.matches(data).orElse(null);
    }

    Match match(PlanNode input, List<Symbol> outputs) {
      return new Match(input, graph, pattern.pattern(), pattern.conditions(), outputs);
    }

    List<Symbol> some(List<Symbol> symbols) {
      return symbols.stream().filter(symbol -> random.nextBoolean()).toList();
    }

    List<Symbol> few(List<Symbol> symbols) {
      return Stream.generate(() -> pattern.any(symbols))
          .limit(random.nextInt(3))
          .distinct()
          .toList();
    }

    /** Each way to give the symbols a vertex of their labels, or NULL. */
    PlanNode everyTuple(List<Symbol> symbols) {
      PlanNode tuples = Values.oneRow();
      for (Symbol symbol : symbols) {
        List<List<Expr>> rows = new ArrayList<>();
        rows.add(List.of(new Literal(null, symbol.type())));
        for (String label : symbol.type().labels().stream().sorted().toList()) {
          for (long vertex : graph.members(graph.schema().vertexLabel(label))) {
            rows.add(List.of(new Literal(vertex, symbol.type())));
          }
        }
        tuples = Join.on(Join.Style.INNER, tuples, new Values(List.of(symbol), rows), Literal.TRUE);
      }
      return tuples;
    }

    List<List<Object>> expected(List<Symbol> symbols) {
      return matches.stream()
          .map(match -> symbols.stream().flatMap(symbol -> name(match.get(symbol))).toList())
          .toList();
    }

    private static Stream<Object> name(Object element) {
      return element instanceof Node node
          ? Stream.of(node.label(), node.id())
          : Stream.of(((Arc) element).label(), ((Arc) element).serial());
    }

    Map<List<Object>, Long> counts(PlanNode plan, List<Symbol> keys, Expr count) {
      return rows(plan, keys, count).stream()
          .collect(
              Collectors.toMap(
                  row -> row.subList(0, row.size() - 1), row -> (Long) row.get(row.size() - 1)));
    }

    List<List<Object>> rows(PlanNode plan, List<Symbol> elements, Expr... more) {
      List<Expr> columns = new ArrayList<>();
      for (Symbol element : elements) {
        columns.add(Elements.label(graph, element));
        String key = element.type().kind() == Kind.VERTEX ? "id" : "serial";
        columns.add(Elements.property(graph, element, key));
      }
      columns.addAll(List.of(more));
      List<Symbol> outputs = columns.stream().map(expr -> new Symbol("c", expr.type())).toList();
      lastPlan = new Project(plan, outputs, columns);
      int batchRows = pattern.any(List.of(3, 64, 2048));
      Job job = new Job(1 + random.nextInt(3), batchRows, MemoryBudget.withDefaults());
      List<List<Object>> rows = new ArrayList<>();
      try (Executor executor = new Executor(job)) {
        for (Batch batch : executor.collect(lastPlan)) {
          IntStream.range(0, batch.size()).forEach(row -> rows.add(batch.row(row)));
        }
      }
      return rows;
    }
  }
}
