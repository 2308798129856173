package io.lakegraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegraph.cli.Command.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadmeExampleTest {
  private static final String CYCLES =
      """
      SELECT concat_ws(',', a.s, b.s, c.s, d.s) FROM knows a, knows b, knows c, knows d
      WHERE a.t = b.s AND b.t = c.s AND c.t = d.s AND d.t = a.s
      """;
  private static final String DISTANCES =
      """
      WITH RECURSIVE walk(id, hops) AS (
        SELECT 1::BIGINT, 0 UNION SELECT t, hops + 1 FROM walk JOIN knows ON s = id WHERE hops < 50)
      SELECT id || ',' || min(hops) FROM walk GROUP BY id
      """;

  @TempDir Path folder;

  @Test
  void givesTheRowsOfDuckDbsJoinsOnEveryRun() throws Exception {
    Command command = new Command(folder).withExamples();
    Set<String> printed = new HashSet<>();
    for (int run = 0; run < 2; run++) {
      Outcome outcome = command.run("", "run", "examples/friends.sql");
      assertThat(outcome.status()).as(outcome.err()).isZero();
      assertThat(outcome.err()).contains("out/distances", "out/cycles");
      Outcome edges = command.run("SELECT * FROM hudi_knows", "run", "--format", "csv", "-");
      Files.writeString(folder.resolve("edges.csv"), edges.out());
      assertThat(lines("out/cycles")).isNotEmpty().isEqualTo(oracle(CYCLES));
      assertThat(lines("out/distances")).isEqualTo(oracle(DISTANCES));
      printed.add(outcome.out());
    }
    assertThat(printed).hasSize(1);
  }

  @Test
  void theLaunchersTrainingScriptRunsAfterIt() throws Exception {

    Path training = Command.REPOSITORY.resolve("app/src/main/launcher/training.sql");
    Outcome outcome =
        new Command(folder)
            .withExamples()
            .run("", "run", "examples/friends.sql", training.toString());
    assertThat(outcome.status()).as(outcome.err()).isZero();
  }

  private List<String> lines(String result) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> parts = Files.list(folder.resolve(result))) {
      for (Path part : parts.toList()) {
        lines.addAll(Files.readAllLines(part));
      }
    }
    return lines.stream().sorted().toList();
  }

  private List<String> oracle(String query) throws SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      statement.execute(
          "CREATE TABLE knows AS SELECT src_id AS s, target_id AS t FROM '"
              + folder
              + "/edges.csv'");
      List<String> lines = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery(query)) {
        while (rows.next()) {
          lines.add(rows.getString(1));
        }
      }
      return lines.stream().sorted().toList();
    }
  }
}
