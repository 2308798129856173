package io.lakegraph.match.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.exec.Executor;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.MemoryBudget;
import io.lakegraph.function.Functions;
import io.lakegraph.graph.Direction;
import io.lakegraph.graph.GraphSchema;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.graph.Label;
import io.lakegraph.graph.TestGraph;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Chains of every length, whatever index the runs of anchors lead to, against nested loops. */
class ChainTest {
  private static final int VERTICES = 40;
  private static final Type VERTEX = Type.inGraph(Kind.VERTEX, "g", Set.of("v"));
  private static final Type EDGE = Type.inGraph(Kind.EDGE, "g", Set.of("e"));

  private final Symbol from = new Symbol("from", VERTEX);
  private final Symbol anchor = new Symbol("anchor", VERTEX);

  @Test
  void listsAndCountsEveryWalk() {
    for (int seed = 0; seed < 150; seed++) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      GraphSnapshot graph = graph(random);
      Chain chain = chain(graph, 1 + seed % 3, random);
      List<List<Expr>> pairs = new ArrayList<>();
      List<List<Object>> expected = new ArrayList<>();
      List<List<Object>> counts = new ArrayList<>();
      for (int run = 0; run < 6; run++) {
        long end = random.nextInt(VERTICES);
        for (int left = random.nextBoolean() ? 1 : random.nextInt(40); left > 0; left--) {
          long start = random.nextInt(VERTICES);
          pairs.add(List.of(new Literal(start, VERTEX), new Literal(end, VERTEX)));
          int before = expected.size();
          walk(graph, chain, List.of(start), end, expected);
          if (expected.size() > before) {
            counts.add(List.of(start, end, (long) expected.size() - before));
          }
        }
      }
      Values input = new Values(List.of(from, anchor), pairs);
      Symbol weight = new Symbol("weight", Type.BIGINT);
      Count count = new Count(input, chain, null, weight, List.of(from, anchor, weight));
      assertThat(rows(close(input, chain))).as("seed " + seed).isEqualTo(sorted(expected));
      assertThat(rows(count)).as("seed " + seed).isEqualTo(sorted(counts));
    }
  }

  private static GraphSnapshot graph(Random random) {
    List<Field> ends = List.of(new Field("s", Type.BIGINT), new Field("t", Type.BIGINT));
    TestGraph graph =
        new TestGraph(
            new GraphSchema(
                List.of(new Label.Vertex("v", List.of(new Field("id", Type.BIGINT)), 0)),
                List.of(new Label.Edge("e", ends, 0, 1, "v", "v", -1, -1))));
    IntStream.range(0, VERTICES).forEach(id -> graph.add("v", id));
    for (int left = 20 + random.nextInt(140); left > 0; left--) {
      graph.add("e", random.nextInt(1 + random.nextInt(VERTICES)), random.nextInt(VERTICES));
    }
    return graph.build();
  }

  /** A filter keeps the vertices whose number is no multiple of three. */
  private Chain chain(GraphSnapshot graph, int length, Random random) {
    BitSet first = BitSet.valueOf(new long[] {1});
    List<Hop> hops = new ArrayList<>();
    List<Chain.Middle> middles = new ArrayList<>();
    for (int i = 0; i < length; i++) {
      hops.add(new Hop(graph, first, List.of(Direction.values()).get(random.nextInt(3)), 3, 3));
      Symbol vertex = new Symbol("middle", VERTEX);
      List<Expr> items = new ArrayList<>(List.of(vertex));
      LongStream.range(0, VERTICES)
          .filter(number -> number % 3 != 0)
          .forEach(number -> items.add(new Literal(number, VERTEX)));
      VertexFilter filter =
          new VertexFilter(graph, vertex, first, List.of(Functions.call("in", items)));
      middles.add(new Chain.Middle(vertex, random.nextBoolean() ? filter : null));
    }
    return new Chain(from, hops, middles.subList(1, length), anchor);
  }

  private Close close(PlanNode input, Chain chain) {
    List<Symbol> edges = chain.hops().stream().map(hop -> new Symbol("edge", EDGE)).toList();
    List<Symbol> outputs = new ArrayList<>(List.of(from));
    for (int i = 0; i < edges.size(); i++) {
      outputs.add(edges.get(i));
      outputs.add(i < chain.middles().size() ? chain.middles().get(i).vertex() : anchor);
    }
    return new Close(input, chain, edges, outputs);
  }

  /** A walk is its vertices with the edges between them. */
  private static void walk(
      GraphSnapshot graph, Chain chain, List<Object> walk, long end, List<List<Object>> found) {
    int step = walk.size() / 2;
    long at = (Long) walk.get(walk.size() - 1);
    if (step == chain.hops().size()) {
      if (at == end) {
        found.add(walk);
      }
      return;
    }
    if (step > 0 && chain.middles().get(step - 1).filter() != null && at % 3 == 0) {
      return;
    }
    Direction direction = chain.hops().get(step).direction();
    for (long edge = 0; edge < graph.edges(0).count(); edge++) {
      boolean out = direction != Direction.IN && graph.source(edge) == at;
      if (out || (direction != Direction.OUT && graph.target(edge) == at)) {
        long next = out ? graph.target(edge) : graph.source(edge);
        walk(graph, chain, Plans.concat(walk, List.of(edge, next)), end, found);
      }
    }
  }

  private static List<String> rows(PlanNode plan) {
    List<List<Object>> rows = new ArrayList<>();
    try (Executor executor = new Executor(new Job(1, 32, MemoryBudget.withDefaults()))) {
      for (Batch batch : executor.collect(plan)) {
        IntStream.range(0, batch.size()).forEach(row -> rows.add(batch.row(row)));
      }
    }
    return sorted(rows);
  }

  private static List<String> sorted(List<List<Object>> rows) {
    return rows.stream().map(Object::toString).sorted().toList();
  }
}
