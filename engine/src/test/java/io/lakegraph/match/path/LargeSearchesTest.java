package io.lakegraph.match.path;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.lakegraph.session.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Searches that would overflow a stack, fill the heap or never end if done naively. */
class LargeSearchesTest {
  private static final int CHAIN = 100_000;
  private static final int CLIQUE = 40;
  private static Session session;

  /**
   * A chain from 0 to CHAIN; a clique of the first vertices; two parallel edges along the first.
   */
  @BeforeAll
  static void load(@TempDir Path warehouse) {
    session = Session.open(warehouse);
    session.query(
        """
        CREATE GRAPH g (VERTEX v (id bigint ID), EDGE chain %1$s, EDGE clique %1$s, EDGE doubled %1$s)
        WITH (storeType = 'memory');
        CREATE TEMPORARY VIEW digit (d) AS VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
        CREATE TEMPORARY VIEW number (n) AS
        SELECT a.d + 10 * b.d + 100 * c.d + 1000 * d.d + 10000 * e.d FROM digit a, digit b, digit c, digit d, digit e;
        INSERT INTO g.v SELECT n FROM number UNION ALL VALUES (%2$d);
        INSERT INTO g.chain SELECT n, n + 1 FROM number;
        INSERT INTO g.clique SELECT a.n, b.n FROM number a, number b WHERE a.n < %3$d AND b.n < %3$d;
        INSERT INTO g.doubled SELECT n, n + 1 FROM number, digit WHERE n < 200 AND d < 2;
        USE GRAPH g
        """
            .formatted("(s bigint SOURCE ID, t bigint DESTINATION ID)", CHAIN, CLIQUE));
  }

  @AfterAll
  static void close() {
    session.close();
  }

  private static Object value(String query) {
    return session.query(query).rows().get(0).get(0);
  }

  @Test
  void everyMethodFollowsALongChainToItsEnd() {
    for (String prefix :
        List.of(
            "", "TRAIL", "ACYCLIC", "ANY SHORTEST", "ALL SHORTEST SIMPLE", "SHORTEST 2 ACYCLIC")) {
      assertThat(
              value(
                  "MATCH p = " + prefix + " (a {id: 0})-[:chain]->+(b) RETURN sum(path_length(p))"))
          .as(prefix)
          .isEqualTo(CHAIN * (CHAIN + 1L) / 2);
    }
    assertThat(
            value(
                "MATCH p = ANY (a {id: 0})-[:chain]->+(b {id: "
                    + CHAIN
                    + "}) RETURN cardinality(nodes(p))"))
        .isEqualTo(CHAIN + 1L);
  }

  @Test
  void aLimitEndsASearchWithAstronomicallyManyMatches() {
    for (String pattern :
        List.of(
            "(a {id: 0})-[:clique]->{20}(b)",
            "ACYCLIC (a {id: 0})-[:clique]->{30,}(b)",
            "ALL SHORTEST (a {id: 0})-[:doubled]->+(b {id: 200})")) {
      assertThat(session.query("MATCH p = " + pattern + " RETURN path_length(p) LIMIT 20").rows())
          .as(pattern)
          .hasSize(20);
    }
  }

  @Test
  void questionsAboutEndsDoNotListPaths() {
    assertThat(value("MATCH (a {id: 0})-[:clique]->{20,30}(b) RETURN count(DISTINCT b)"))
        .isEqualTo((long) CLIQUE);
    assertThat(value("MATCH TRAIL (a {id: 0})-[:clique]-+(b) RETURN count(DISTINCT b.id)"))
        .isEqualTo((long) CLIQUE);
    assertThat(value("MATCH (a {id: 0})-[:clique]->{1,20}(b {id: 500}) RETURN count(*)"))
        .isEqualTo(0L);
    assertThat(
            value(
                "MATCH p = SHORTEST 5 ACYCLIC (a {id: 0})-[:clique|chain]->+(b {id: 41}) RETURN sum(path_length(p))"))
        .isEqualTo(3L + 4 * 4);
  }

  @Test
  void cheapestPathsBetweenTwoVerticesCostWhatTheSearchFromOneEndFinds() {
    session.query(
        """
        CREATE GRAPH roads (VERTEX v (id bigint ID), EDGE road (s bigint SOURCE ID, t bigint DESTINATION ID, km double))
        WITH (storeType = 'memory');
        INSERT INTO roads.v SELECT n FROM number WHERE n < 3000;
        INSERT INTO roads.road SELECT n % 3000, n * n % 2999, n % 7 / 10.0 FROM number WHERE n < 8000;
        USE GRAPH roads
        """);
    try {
      for (String step : List.of("-[e COST e.km]->", "-[e WHERE e.km <> 0.1 COST e.km]-")) {
        String match = "MATCH p = ANY CHEAPEST (a {id: 5})" + step + "+";
        List<List<Object>> all =
            session.query(match + "(b) RETURN b.id AS id, path_cost(p) ORDER BY id").rows();
        assertThat(all).hasSizeGreaterThan(1000);
        for (int row = 0; row < all.size(); row += 100) {
          Object end = all.get(row).get(0);
          assertThat((Double) value(match + "(b {id: " + end + "}) RETURN path_cost(p)"))
              .isCloseTo((Double) all.get(row).get(1), within(1e-9));
        }
      }
    } finally {
      session.query("USE GRAPH g");
    }
  }

  @Test
  void anEndlessCountCanBeCancelled() throws InterruptedException {
    CompletableFuture<Object> count =
        CompletableFuture.supplyAsync(
            () -> value("MATCH TRAIL (a {id: 0})-[:clique]->+(b) RETURN count(*)"));
    while (!count.isDone()) {
      Thread.sleep(200);
      session.cancel();
    }
    assertThatThrownBy(count::join).hasMessageContaining("the statement was cancelled");
  }
}
