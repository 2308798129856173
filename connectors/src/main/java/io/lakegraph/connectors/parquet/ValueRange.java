package io.lakegraph.connectors.parquet;

import static java.util.Objects.requireNonNull;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.data.ValueOrder;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one column's values in some rows, for skipping them.
 *
 * @param least a lower bound of the values that are not NULL, if one is known
 * @param greatest an upper bound of them, if one is known
 */
public record ValueRange(
    @Nullable Object least, @Nullable Object greatest, boolean mayBeNull, boolean mayHaveValue) {
  public static final ValueRange UNKNOWN = new ValueRange(null, null, true, true);

  /** The range of rows that all hold one value. */
  public static ValueRange of(@Nullable Object value) {
    return new ValueRange(value, value, value == null, value != null);
  }

  /** False only if none of the rows meets the filter. */
  public boolean mayMatch(ColumnFilter filter) {
    if (filter.test() == ColumnFilter.Test.IS_NULL) {
      return mayBeNull;
    }
    if (!mayHaveValue || filter.test() == ColumnFilter.Test.IS_NOT_NULL) {
      return mayHaveValue;
    }
    for (Object value : filter.values()) {
      if (mayMatch(filter.test(), value)) {
        return true;
      }
    }
    return false;
  }

  private boolean mayMatch(ColumnFilter.Test test, Object value) {
    int low = comparable(least, value) ? ValueOrder.compare(requireNonNull(least), value) : -1;
    int high =
        comparable(greatest, value) ? ValueOrder.compare(requireNonNull(greatest), value) : 1;
    // Writers leave NaN, which sorts above every number, out of their bounds.
    boolean nanMayMatch =
        value instanceof Double number && (number.isNaN() || test != ColumnFilter.Test.IN);
    return switch (test) {
      case LESS -> low < 0;
      case LESS_OR_EQUAL -> low <= 0;
      case GREATER -> high > 0 || nanMayMatch;
      case GREATER_OR_EQUAL -> high >= 0 || nanMayMatch;
      default -> (low <= 0 && high >= 0) || nanMayMatch;
    };
  }

  private static boolean comparable(@Nullable Object bound, Object value) {
    return bound != null
        && bound.getClass().equals(value.getClass())
        && !(bound instanceof Double number && number.isNaN());
  }
}
