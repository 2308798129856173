package io.lakegraph.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.session.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GraphLoadTest {
  @TempDir Path folder;

  @Test
  void aBadOrMissingIdNamesItsLineAndLeavesTheGraphAsItWas() throws IOException {
    Path file = folder.resolve("people.csv");
    String good =
        IntStream.rangeClosed(1, 70_000)
            .mapToObj(id -> id + ",name\n")
            .collect(Collectors.joining());
    try (Session session = Session.open(folder.resolve("warehouse"))) {
      session.set("file", file.toString());
      session.query(
          """
          CREATE GRAPH g (VERTEX person (id BIGINT ID, name VARCHAR));
          INSERT INTO g.person VALUES (1, 'Ann');
          CREATE TABLE people (id BIGINT, name VARCHAR)
            WITH (type = 'file', geaflow.dsl.file.path = '${file}');
          USE GRAPH g
          """);
      for (String id : List.of("abc", "")) {
        Files.writeString(file, good + id + ",name\n");
        assertThatThrownBy(() -> session.query("INSERT INTO g.person SELECT id, name FROM people"))
            .hasMessageContainingAll(
                file + ", line 70001: column 1 (id): ",
                id.isEmpty() ? "the value is missing" : "'abc'");
        assertThat(session.query("MATCH (p) RETURN p.name").rows()).containsExactly(List.of("Ann"));
      }
    }
  }
}
