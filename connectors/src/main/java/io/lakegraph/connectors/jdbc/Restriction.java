package io.lakegraph.connectors.jdbc;

import io.lakegraph.connector.ColumnFilter;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The conditions of a WHERE clause. Values are parameters, never part of its text. */
record Restriction(List<String> terms, List<Parameter> parameters) {
  static final Restriction NONE = new Restriction(List.of(), List.of());

  /** Oracle's limit for one list, and within SQL Server's for a statement. */
  private static final int MOST_PARAMETERS = 1000;

  record Parameter(RemoteColumn column, Object value) {}

  /** Those filters that the database can apply without losing a row; the engine applies all. */
  static Restriction of(RemoteTable table, List<ColumnFilter> filters) {
    Restriction restriction = NONE;
    for (ColumnFilter filter : filters) {
      RemoteColumn column = table.column(filter.column());
      if (isSafe(column, filter)
          && restriction.parameters.size() + filter.values().size() <= MOST_PARAMETERS) {
        restriction = restriction.and(column.sql() + test(filter), column, filter.values());
      }
    }
    return restriction;
  }

  private static boolean isSafe(RemoteColumn column, ColumnFilter filter) {
    boolean orders = filter.test() != ColumnFilter.Test.IN && !filter.values().isEmpty();
    return (column.match() == RemoteColumn.Match.ORDER
            || (column.match() == RemoteColumn.Match.EQUALITY && !orders))
        && !(filter.test() == ColumnFilter.Test.IN && filter.values().isEmpty())
        && filter.values().stream().allMatch(Restriction::isPortable);
  }

  /** Some databases refuse the others even as something to compare with. */
  private static boolean isPortable(Object value) {
    if (value instanceof LocalDateTime time) {
      return isPortable(time.toLocalDate());
    }
    if (value instanceof LocalDate date) {
      return date.getYear() >= 1 && date.getYear() <= 9999;
    }
    if (value instanceof Double number) {
      return Double.isFinite(number);
    }
    return !(value instanceof String text && text.indexOf('\0') >= 0);
  }

  private static String test(ColumnFilter filter) {
    return switch (filter.test()) {
      case IN -> " IN (" + marks(filter.values().size()) + ")";
      case LESS -> " < ?";
      case LESS_OR_EQUAL -> " <= ?";
      case GREATER -> " > ?";
      case GREATER_OR_EQUAL -> " >= ?";
      case IS_NULL -> " IS NULL";
      case IS_NOT_NULL -> " IS NOT NULL";
    };
  }

  static String marks(int count) {
    return String.join(", ", Collections.nCopies(count, "?"));
  }

  Restriction and(String term, RemoteColumn column, List<?> values) {
    List<String> allTerms = new ArrayList<>(terms);
    allTerms.add(term);
    List<Parameter> all = new ArrayList<>(parameters);
    values.forEach(value -> all.add(new Parameter(column, value)));
    return new Restriction(allTerms, all);
  }

  /** Empty, or the clause after a space. */
  String sql() {
    return terms.isEmpty() ? "" : " WHERE " + String.join(" AND ", terms);
  }

  void bind(PreparedStatement statement) throws SQLException {
    for (int i = 0; i < parameters.size(); i++) {
      JdbcValues.bind(statement, i + 1, parameters.get(i).column(), parameters.get(i).value());
    }
  }
}
