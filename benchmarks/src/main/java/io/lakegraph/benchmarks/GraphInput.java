package io.lakegraph.benchmarks;

import io.lakegraph.error.LakegraphException;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/**
 * One graph in the forms that the engines read. lakegraph gets Parquet files with ids. The peers
 * get vertex numbers in the order of the vertex table, as text for GAP and otherwise as big-endian
 * ints: source, target and weight.
 */
record GraphInput(Path folder, int vertices, int edges, End source, End target) {
  /** A vertex that searches start or end at. */
  record End(int number, long id) {}

  private static final String NUMBERED =
      """
      CREATE TABLE numbers AS SELECT rowid::INT AS number, id FROM vertices;
      CREATE TABLE numbered AS
        SELECT a.number AS s, b.number AS t, weight::INT AS w, source < target AS rises
        FROM edges JOIN numbers a ON a.id = source JOIN numbers b ON b.id = target ORDER BY s, t;
      COPY vertices TO '${folder}/vertices.parquet';
      COPY edges TO '${folder}/edges.parquet';
      -- GAP drops this loop, but learns from it how many vertices there are.
      COPY (SELECT s, t, w FROM numbered UNION ALL SELECT max(number), max(number), 1 FROM numbers)
        TO '${folder}/edges.wel' (FORMAT csv, DELIMITER ' ', HEADER false);
      COPY (
        WITH best AS (SELECT s AS number FROM numbered GROUP BY s ORDER BY count(*) DESC, s LIMIT 1),
          last AS (SELECT t AS number FROM numbered GROUP BY t HAVING count(*) > 3 ORDER BY t DESC LIMIT 1)
        SELECT (SELECT count(*) FROM vertices), (SELECT count(*) FROM edges), a.*, b.*
        FROM numbers a SEMI JOIN best ON a.number = best.number, numbers b SEMI JOIN last ON b.number = last.number
      ) TO '${folder}/facts.partial' (FORMAT csv, HEADER false)
      """;

  private static final Map<String, String> EDGE_FILES =
      Map.of(
          "directed", "SELECT s, t, w FROM numbered",
          "acyclic", "SELECT s, t, w FROM numbered WHERE rises",
          "simple", "SELECT DISTINCT least(s, t), greatest(s, t), 1 FROM numbered ORDER BY 1, 2");

  /** The data set's first table holds the vertices, and its second the edges. */
  static GraphInput of(DataSet set, String size, Path work) throws IOException {
    String recipe = set.size(size) + "" + set.sections("macros") + set.sections("table") + NUMBERED;
    Path folder =
        work.resolve(
            "algorithms-%s-%s-%s"
                .formatted(set.name(), size, Integer.toHexString(recipe.hashCode())));
    if (!Files.exists(folder.resolve("facts"))) {
      System.err.println("making " + folder);
      Scratch.empty(folder);
      make(set, set.size(size), folder);
      Files.move(folder.resolve("facts.partial"), folder.resolve("facts"));
    }
    String[] facts = Files.readString(folder.resolve("facts")).strip().split(",", 0);
    return new GraphInput(
        folder,
        Integer.parseInt(facts[0]),
        Integer.parseInt(facts[1]),
        new End(Integer.parseInt(facts[2]), Long.parseLong(facts[3])),
        new End(Integer.parseInt(facts[4]), Long.parseLong(facts[5])));
  }

  private static void make(DataSet set, Map<String, String> size, Path folder) throws IOException {
    List<Section> tables = set.sections("table");
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      for (Section macros : set.sections("macros")) {
        statement.execute(Section.expand(macros.body(), size));
      }
      statement.execute(
          "CREATE TABLE vertices AS SELECT id FROM (%s)"
              .formatted(Section.expand(tables.get(0).body(), size)));
      statement.execute(
          "CREATE TABLE edges AS FROM (%s) e(source, target, weight)"
              .formatted(Section.expand(tables.get(1).body(), size)));
      statement.execute(Section.expand(NUMBERED, Map.of("folder", folder.toString())));
      for (Map.Entry<String, String> file : EDGE_FILES.entrySet()) {
        try (ResultSet rows = statement.executeQuery(file.getValue())) {
          write(rows, folder.resolve(file.getKey() + ".bin"));
        }
      }
    } catch (SQLException e) {
      throw LakegraphException.io("make the graph " + set.name(), e);
    }
  }

  private static void write(ResultSet rows, Path file) throws IOException, SQLException {
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 1 << 20))) {
      while (rows.next()) {
        for (int column = 1; column <= 3; column++) {
          out.writeInt(rows.getInt(column));
        }
      }
    }
  }
}
