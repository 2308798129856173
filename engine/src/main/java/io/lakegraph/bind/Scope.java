package io.lakegraph.bind;

import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.Hints;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.sql.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The columns that an expression can name: these, and behind them those of outer queries. */
record Scope(List<Column> columns, @Nullable Outer outer) {
  /** The column of a bare name among these columns alone. */
  @Nullable Column findLocal(Name name) {
    return only(name, column -> column.reach() != Column.Reach.BY_TABLE && name.is(column.name()));
  }

  @Nullable Column find(Name name) {
    return find(name, column -> true);
  }

  /** The innermost column of a bare name. One of an outer query counts only if it is wanted. */
  @Nullable Column find(Name name, Predicate<Column> wanted) {
    Column local = findLocal(name);
    if (local != null || outer == null) {
      return local;
    }
    Column found = outer.scope().find(name, wanted);
    return found == null || !wanted.test(found) ? null : outer.inside(found);
  }

  /** The column {@code table.name}, or null if no table in reach has that name. */
  @Nullable Column find(Name table, Name name) {
    List<Column> ofTable = ofTable(table);
    if (!ofTable.isEmpty()) {
      Column column =
          only(name, candidate -> ofTable.contains(candidate) && name.is(candidate.name()));
      if (column == null && findLocal(table) == null) {
        throw unknownColumn(table, name, ofTable);
      }
      return column;
    }
    if (outer == null || findLocal(table) != null) {
      return null;
    }
    Column found = outer.scope().find(table, name);
    return found == null ? null : outer.inside(found);
  }

  List<Column> ofTable(Name table) {
    return columns.stream()
        .filter(column -> column.qualifier() != null && table.is(column.qualifier()))
        .toList();
  }

  /** The names of all columns in reach, for hints. */
  List<String> names() {
    List<String> names = new ArrayList<>(outer == null ? List.of() : outer.scope().names());
    columns.stream()
        .filter(column -> column.reach() == Column.Reach.ANY)
        .forEach(column -> names.add(column.name()));
    return names;
  }

  /** The names of all tables and graph variables in reach, for hints. */
  List<String> owners() {
    List<String> names = new ArrayList<>(outer == null ? List.of() : outer.scope().owners());
    for (Column column : columns) {
      if (column.qualifier() != null) {
        names.add(column.qualifier());
      }
      if (column.type().isElement()) {
        names.add(column.name());
      }
    }
    return names;
  }

  private @Nullable Column only(Name name, Predicate<Column> matches) {
    Column found = null;
    for (Column column : columns) {
      if (!matches.test(column)) {
        continue;
      }
      if (found != null && !found.symbol().equals(column.symbol())) {
        String hint =
            found.toString().equalsIgnoreCase(column.toString())
                ? "Give one of them another name with AS."
                : "Write " + found + " or " + column + ".";
        throw new LakegraphException(
                ErrorCode.AMBIGUOUS_NAME, "more than one column is named '" + name + "'", hint)
            .at(name.at());
      }
      found = column;
    }
    return found;
  }

  private LakegraphException unknownColumn(Name table, Name name, List<Column> ofTable) {
    List<String> elsewhere =
        columns.stream()
            .filter(column -> name.is(column.name()))
            .map(column -> "'" + column + "'")
            .toList();
    String hint =
        elsewhere.isEmpty()
            ? Hints.closestOrAll(name.text(), new Scope(ofTable, null).names())
            : "Did you mean " + String.join(" or ", elsewhere) + "?";
    return new LakegraphException(
            ErrorCode.UNKNOWN_NAME, "'" + table + "' has no column '" + name + "'", hint)
        .at(name.at());
  }
}
