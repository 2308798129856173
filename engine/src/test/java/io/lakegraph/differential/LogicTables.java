package io.lakegraph.differential;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.session.Result;
import io.lakegraph.session.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tables of a sqllogictest file. The engine computes the rows that each statement leaves. */
final class LogicTables {
  private static final Pattern CREATE = Pattern.compile("(?is)CREATE TABLE (\\w+) ?\\((.*)\\)");
  private static final Pattern INSERT =
      Pattern.compile("(?is)INSERT INTO (\\w+) ?(?:\\(([^)]*)\\))? ?((?:VALUES|SELECT).*)");
  private static final Pattern DELETE = Pattern.compile("(?is)DELETE FROM (\\w+) WHERE (.*)");
  private static final Pattern DROP = Pattern.compile("(?i)DROP TABLE (\\w+)");
  private static final Pattern INDEX = Pattern.compile("(?is)(CREATE|DROP) (UNIQUE )?INDEX .*");

  private final Session session;
  private final Map<String, List<Field>> columns = new HashMap<>();
  private final Map<String, List<List<@Nullable Object>>> rows = new HashMap<>();

  LogicTables(Session session) {
    this.session = session;
  }

  void apply(String statement) {
    Matcher parts = CREATE.matcher(statement.strip());
    if (parts.matches()) {
      create(parts.group(1), parts.group(2));
    } else if (parts.usePattern(INSERT).matches()) {
      insert(parts.group(1), parts.group(2), session.query(parts.group(3)));
    } else if (parts.usePattern(DELETE).matches()) {
      String table = parts.group(1);
      Result kept =
          session.query("SELECT * FROM " + table + " WHERE (" + parts.group(2) + ") IS NOT TRUE");
      requireNonNull(rows.get(table)).clear();
      insert(table, null, kept);
    } else if (parts.usePattern(DROP).matches() || !parts.usePattern(INDEX).matches()) {
      session.query(statement);
    }
  }

  /** FLOAT is a double in the databases that the files were recorded from. */
  private void create(String table, String declarations) {
    List<Field> fields = new ArrayList<>();
    for (String declaration : declarations.split(",", -1)) {
      String[] words = declaration.strip().split("[ (]+", -1);
      Type type =
          switch (words[1]) {
            case "INTEGER" -> Type.INT;
            case "FLOAT" -> Type.DOUBLE;
            case "TEXT", "VARCHAR" -> Type.VARCHAR;
            default -> throw new IllegalArgumentException(declaration);
          };
      fields.add(new Field(words[0], type));
    }
    columns.put(table, fields);
    rows.put(table, new ArrayList<>());
    HeldTables.define(session, table, fields, requireNonNull(rows.get(table)));
  }

  private void insert(String table, @Nullable String listed, Result source) {
    List<Field> fields = requireNonNull(columns.get(table));
    List<String> names = listed == null ? Field.names(fields) : List.of(listed.split(", ?", -1));
    for (List<?> given : source.rows()) {
      Object[] row = new Object[fields.size()];
      for (int i = 0; i < names.size(); i++) {
        row[Field.indexOf(fields, names.get(i))] = given.get(i);
      }
      requireNonNull(rows.get(table)).add(Arrays.asList(row));
    }
  }
}
