package io.lakegraph.connector;

import java.util.List;

/**
 * A condition on one column that every wanted row meets.
 *
 * @param values boxed in the type that the source gave the column, and never null: one for a
 *     comparison, any number for IN, none for the NULL tests
 */
public record ColumnFilter(String column, Test test, List<Object> values) {
  /** How the column's value stands to the filter's. */
  public enum Test {
    IN,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    IS_NULL,
    IS_NOT_NULL
  }
}
