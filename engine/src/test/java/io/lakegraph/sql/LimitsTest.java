package io.lakegraph.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.session.Session;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A statement within the stated limits runs, and one past them is refused. */
class LimitsTest {
  @TempDir Path folder;

  private Object value(String query) {
    try (Session session = Session.open(folder)) {
      return session.query(query).rows().get(0).get(0);
    }
  }

  private static String nest(String opening, String core, String closing, int depth) {
    return opening.repeat(depth) + core + closing.repeat(depth);
  }

  @Test
  void runsWhatIsWithinTheLimits() {
    assertThat(value("SELECT " + nest("(1 + ", "0", ")", 190))).isEqualTo(190L);
    assertThat(value(nest("SELECT x + 1 AS x FROM (", "SELECT 0 AS x", ")", 95))).isEqualTo(95L);
    assertThat(value("SELECT x" + " + x".repeat(990) + " FROM (VALUES 1) t (x)")).isEqualTo(991L);
    assertThat(value("SELECT count(*) FROM (SELECT 1" + " UNION ALL SELECT 1".repeat(2999) + ")"))
        .isEqualTo(3000L);
    assertThat(
            value(
                "SELECT count(*) FROM (VALUES 1, 2) t (x) WHERE "
                    + numbered(3000, " OR ", "x = -%d")
                    + " OR x = 2"))
        .isEqualTo(1L);
    assertThat(value("SELECT count(*) FROM (VALUES " + numbered(50_000, ", ", "(%d, 'a')") + ")"))
        .isEqualTo(50_000L);
  }

  /** Each of these forms reads its operand twice, which must not double the work at each level. */
  @Test
  void repeatedOperandsDoNotGrowThePlan() {
    assertThat(
            value(
                "SELECT "
                    + nest("CASE ", "x", " WHEN 1 THEN 1 WHEN 2 THEN 2 END", 6)
                    + " FROM (VALUES 2) t (x)"))
        .isEqualTo(2L);
    assertThat(
            value(
                nest("SELECT x * x AS x FROM (", "SELECT x FROM (VALUES 1, 1) t (x)", ")", 60)
                    + " WHERE x = 1"))
        .isEqualTo(1L);
    assertRefused(
        "SELECT "
            + nest("CASE ", "x", " WHEN 1 THEN 1 WHEN 2 THEN 2 END", 60)
            + " FROM (VALUES 2) t (x)");
    assertRefused(
        "CREATE TEMPORARY VIEW v0 AS SELECT 1 AS x;"
            + IntStream.range(1, 60)
                .mapToObj(
                    i ->
                        "CREATE TEMPORARY VIEW v%d AS SELECT a.x FROM v%d a, v%d b;"
                            .formatted(i, i - 1, i - 1))
                .collect(Collectors.joining()));
  }

  @Test
  void refusesWhatIsPastThem() {
    int far = 100_000;
    assertRefused("SELECT " + nest("(", "1", ")", far));
    assertRefused("SELECT " + nest("abs(", "1", ")", far));
    assertRefused("SELECT " + "NOT ".repeat(far) + "true");
    assertRefused("SELECT 1" + " + 1".repeat(far));
    assertRefused("SELECT CAST(NULL AS " + nest("ARRAY<", "int", ">", far) + ")");
    assertRefused(nest("SELECT * FROM (", "SELECT 1", ")", far));
    assertRefused("SELECT 1 FROM t" + ", t".repeat(far));
    assertRefused("MATCH (a)" + "->()".repeat(far));
    assertRefused("MATCH (a:" + "!".repeat(far) + "person)");
  }

  private static String numbered(int count, String separator, String format) {
    return IntStream.range(0, count)
        .mapToObj(i -> String.format(Locale.ROOT, format, i))
        .collect(Collectors.joining(separator));
  }

  private void assertRefused(String query) {
    assertThatThrownBy(() -> value(query))
        .isInstanceOfSatisfying(
            LakegraphException.class,
            e -> assertThat(e.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED));
  }
}
