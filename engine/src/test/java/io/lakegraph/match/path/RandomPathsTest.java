package io.lakegraph.match.path;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegraph.error.LakegraphException;
import io.lakegraph.match.path.RandomPath.Match;
import io.lakegraph.match.path.SmallGraph.Edge;
import io.lakegraph.session.Session;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs random patterns, modes, selectors and quantifiers in SQL, and checks them by brute force.
 */
class RandomPathsTest {
  private static final int GRAPHS = Integer.getInteger("lakegraph.test.graphs", 40);
  private static final int PATTERNS_PER_GRAPH = 12;
  private static final Pattern NUMBER = Pattern.compile("\\b(?:n|id): (\\d+)");

  private Session session;
  private Random random;
  private RandomPath path;
  private List<Match> matches;
  private String binding;

  static IntStream seeds() {
    return IntStream.range(0, GRAPHS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void patternsMatchWhatBruteForceFinds(int seed, @TempDir Path warehouse) {
    random = new Random(seed * 7919L);
    SmallGraph graph = new SmallGraph(random);
    try (Session opened = Session.open(warehouse)) {
      session = opened;
      session.set("lakegraph.batch.rows", List.of("1", "3", "2048").get(seed % 3));
      session.query(graph.script("g"));
      for (int i = 0; i < PATTERNS_PER_GRAPH; i++) {
        path = new RandomPath(graph, random);
        if (path.matches.size() <= RandomPath.MOST_MATCHES) {
          bindEnds(graph);
          checkAll();
          checkDistinct();
          checkSelected(1, false);
          checkSelected(1 + random.nextInt(3), random.nextBoolean());
          checkSelected(Integer.MAX_VALUE, false);
        }
      }
    }
  }

  /** An earlier MATCH fixes neither end, one of them or both. */
  private void bindEnds(SmallGraph graph) {
    int start = random.nextBoolean() ? -1 : random.nextInt(graph.vertices);
    int end = random.nextBoolean() ? -1 : random.nextInt(graph.vertices);
    binding =
        (start < 0 ? "" : "MATCH (v0 WHERE id = " + start + ") ")
            + (end < 0 ? "" : "MATCH (" + path.endName() + " WHERE id = " + end + ") ");
    matches =
        path.matches.stream()
            .filter(
                match ->
                    (start < 0 || match.stops().get(0) == start) && (end < 0 || match.end() == end))
            .toList();
  }

  private String query(String selector, OptionalInt toll, String returned) {
    return binding + "MATCH p = " + selector + " " + path.text(toll) + " RETURN " + returned;
  }

  private String everything() {
    return "v0.id, %s.id, path_cost(p), %s.n, CAST(nodes(p) AS varchar), CAST(edges(p) AS varchar)"
        .formatted(path.endName(), path.edgeName());
  }

  private static List<Object> everything(Match match, OptionalInt toll) {
    double cost =
        match.edges().stream()
            .mapToInt(edge -> toll.isEmpty() ? 1 : edge.cost() + toll.getAsInt())
            .sum();
    return Arrays.asList(
        (long) match.stops().get(0),
        (long) match.end(),
        cost,
        firstLinksLastEdge(match),
        match.vertices(),
        match.edges().stream().map(Edge::number).toList());
  }

  private static Long firstLinksLastEdge(Match match) {
    Edge edge = match.lastEdges().get(0);
    return edge == null ? null : Long.valueOf(edge.number());
  }

  /** Lists of elements are cut down to their ids and numbers. */
  private List<List<Object>> run(String query) {
    List<List<Object>> rows = new ArrayList<>();
    for (List<Object> row : session.query(query).rows()) {
      rows.add(
          row.stream()
              .map(value -> value instanceof String text ? numbersIn(text) : value)
              .toList());
    }
    return rows;
  }

  private static List<Integer> numbersIn(String text) {
    return NUMBER.matcher(text).results().map(found -> Integer.valueOf(found.group(1))).toList();
  }

  private static <T> Map<T, Long> counted(Stream<T> values) {
    return values.collect(Collectors.groupingBy(value -> value, Collectors.counting()));
  }

  private static List<List<Object>> withinReach(List<List<Object>> rows) {
    return rows.stream()
        .filter(row -> ((List<?>) row.get(5)).size() <= RandomPath.LONGEST)
        .toList();
  }

  private void checkAll() {
    OptionalInt toll = random.nextBoolean() ? OptionalInt.empty() : OptionalInt.of(-1);
    String query = query("", toll, everything());
    List<List<Object>> rows;
    List<List<Object>> count;
    try {
      rows = withinReach(run(query));
      count = run(query("", toll, "count(*)"));
    } catch (LakegraphException e) {
      assertThat(e).as(query).hasMessageContaining("meets a cycle");
      // A plan that starts elsewhere can meet a cycle that the matcher does not.
      assertThat(query).contains("WALK", ",}");
      return;
    }
    assertThat(counted(rows.stream()))
        .as(query)
        .isEqualTo(counted(matches.stream().map(match -> everything(match, toll))));
    if (!path.cutShort) {
      assertThat(count).as(query).containsExactly(List.of((long) matches.size()));
    }
  }

  private void checkDistinct() {
    boolean withEdge = random.nextInt(3) == 0;
    String query =
        query(
            "",
            OptionalInt.empty(),
            "DISTINCT v0.id, "
                + path.endName()
                + ".id, "
                + (withEdge ? path.edgeName() + ".n" : "0"));
    Set<List<Object>> expected = new HashSet<>();
    for (Match match : matches) {
      expected.add(
          Arrays.asList(
              (long) match.stops().get(0),
              (long) match.end(),
              withEdge ? firstLinksLastEdge(match) : Long.valueOf(0)));
    }
    String starts = query("", OptionalInt.empty(), "DISTINCT v0.id");
    assertThat(run(query)).as(query).containsAll(expected);
    assertThat(run(starts))
        .as(starts)
        .hasSameElementsAs(run(query).stream().map(row -> row.subList(0, 1)).toList());
    if (!path.cutShort
        || matches.stream().noneMatch(match -> match.edges().size() > RandomPath.LONGEST - 4)) {
      assertThat(run(query)).as(query).hasSameSizeAs(expected);
    }
  }

  /** Ties leave a choice, so it checks that the rows are matches and have the right weights. */
  private void checkSelected(int count, boolean cheapest) {
    OptionalInt toll = cheapest ? OptionalInt.of(path.cutShort ? 1 : 0) : OptionalInt.empty();
    String selector =
        count == Integer.MAX_VALUE
            ? "ALL SHORTEST"
            : (cheapest ? "CHEAPEST " : "SHORTEST ") + count;
    String query = query(selector, toll, everything());
    double known = path.cutShort ? RandomPath.LONGEST : Double.POSITIVE_INFINITY;
    List<List<Object>> rows =
        run(query).stream().filter(row -> (Double) row.get(2) <= known).toList();
    List<List<Object>> candidates =
        matches.stream()
            .map(match -> everything(match, toll))
            .filter(row -> (Double) row.get(2) <= known)
            .sorted(Comparator.comparing(row -> (Double) row.get(2)))
            .toList();
    Map<List<Object>, Long> available = counted(candidates.stream());
    counted(rows.stream())
        .forEach(
            (row, times) ->
                assertThat(available.getOrDefault(row, 0L))
                    .as("%s: %s", query, row)
                    .isGreaterThanOrEqualTo(times));
    Stream<List<Object>> best =
        candidates.stream()
            .collect(Collectors.groupingBy(row -> row.subList(0, 2)))
            .values()
            .stream()
            .flatMap(
                group ->
                    group.stream()
                        .limit(count)
                        .filter(
                            row ->
                                count != Integer.MAX_VALUE
                                    || row.get(2).equals(group.get(0).get(2))));
    assertThat(counted(rows.stream().map(row -> row.subList(0, 3))))
        .as(query)
        .isEqualTo(counted(best.map(row -> row.subList(0, 3))));
  }
}
