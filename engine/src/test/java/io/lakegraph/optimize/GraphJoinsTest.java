package io.lakegraph.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegraph.session.Session;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A join has the same rows whether or not it is answered from the graph. */
class GraphJoinsTest {
  private static final String SCHEMA =
      """
      CREATE TEMPORARY GRAPH g (
        VERTEX a (id bigint ID, x int), VERTEX b (id bigint ID, x int),
        EDGE aa (s FROM a SOURCE ID, t FROM a DESTINATION ID, x int),
        EDGE ab (s FROM a SOURCE ID, t FROM b DESTINATION ID, x int),
        EDGE free (s bigint SOURCE ID, t bigint DESTINATION ID, x int));
      USE GRAPH g;
      CREATE TEMPORARY VIEW other (id, x) AS VALUES (1, 0), (2, 1), (2, 2), (NULL, 1);
      """;
  private static final List<String> TABLES =
      List.of("a", "a", "b", "aa", "aa", "ab", "free", "other");

  @Test
  void randomJoinsAgree(@TempDir Path folder) {
    int answeredFromGraph = 0;
    for (int seed = 0; seed < 24; seed++) {
      Random random = new Random(seed);
      try (Session session = Session.open(folder)) {
        load(session, random, seed % 2 == 0, seed % 3 == 0);
        for (int i = 0; i < 25; i++) {
          String query = query(random);
          session.set("lakegraph.graph.joins", "false");
          List<String> joined = rows(session, query);
          session.set("lakegraph.graph.joins", "true");
          assertThat(rows(session, query)).as("seed %d: %s", seed, query).isEqualTo(joined);
          answeredFromGraph +=
              rows(session, "EXPLAIN " + query).toString().contains(" Scan (") ? 1 : 0;
        }
      }
    }
    assertThat(answeredFromGraph).isGreaterThan(100);
  }

  /** Where the two labels share ids, no end can go without a label. */
  private static void load(Session session, Random random, boolean missingEnds, boolean sharedIds) {
    int firstB = sharedIds ? 0 : 5;
    int reach = missingEnds ? 7 : 5;
    session.query(SCHEMA);
    session.query("INSERT INTO a " + values(5, row -> row + ", " + random.nextInt(3)));
    session.query("INSERT INTO b " + values(5, row -> (firstB + row) + ", " + random.nextInt(3)));
    session.query(
        "INSERT INTO aa "
            + values(
                12, row -> random.nextInt(reach) + ", " + random.nextInt(reach) + ", " + row % 3));
    session.query(
        "INSERT INTO ab "
            + values(
                9,
                row ->
                    random.nextInt(reach)
                        + ", "
                        + (firstB + random.nextInt(reach))
                        + ", "
                        + row % 3));
    if (!sharedIds) {
      session.query(
          "INSERT INTO free "
              + values(
                  14,
                  row ->
                      random.nextInt(5 + reach)
                          + ", "
                          + random.nextInt(5 + reach)
                          + ", "
                          + row % 3));
    }
  }

  private static String values(int count, IntFunction<String> row) {
    return IntStream.range(0, count)
        .mapToObj(row)
        .collect(Collectors.joining("), (", "VALUES (", ")"));
  }

  private static String query(Random random) {
    List<String> keys = new ArrayList<>();
    String outer = join(random, "t", 1 + random.nextInt(4), keys);
    String items = random.nextBoolean() ? String.join(", ", keys) + ", t0.x" : "t0.x, count(*)";
    if (random.nextBoolean()) {
      return "SELECT " + items + outer;
    }
    String inner = join(random, "u", 1 + random.nextInt(2), new ArrayList<>(keys));
    return "SELECT "
        + items
        + outer
        + List.of(" AND ", " AND NOT ", " AND (t0.x = 0) <> ").get(random.nextInt(3))
        + "EXISTS (SELECT 1"
        + inner
        + ")";
  }

  private static String join(Random random, String prefix, int tables, List<String> keys) {
    List<String> from = new ArrayList<>();
    List<String> conditions =
        new ArrayList<>(List.of(random.nextBoolean() ? "true" : prefix + "0.x < 2"));
    for (int i = 0; i < tables; i++) {
      String table = TABLES.get(random.nextInt(TABLES.size()));
      String alias = prefix + i;
      List<String> own =
          table.length() == 1 || table.equals("other")
              ? List.of(alias + ".id")
              : List.of(alias + ".s", alias + ".t");
      for (int links = keys.isEmpty() ? 0 : 1 + random.nextInt(4) / 3; links > 0; links--) {
        conditions.add(
            own.get(random.nextInt(own.size())) + " = " + keys.get(random.nextInt(keys.size())));
      }
      from.add(table + " AS " + alias);
      keys.addAll(own);
    }
    return " FROM " + String.join(", ", from) + " WHERE " + String.join(" AND ", conditions);
  }

  private static List<String> rows(Session session, String query) {
    return session.query(query).rows().stream().map(String::valueOf).sorted().toList();
  }
}
