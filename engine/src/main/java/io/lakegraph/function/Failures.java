package io.lakegraph.function;

import io.lakegraph.data.Type;
import io.lakegraph.data.ValueText;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import org.jspecify.annotations.Nullable;

/** The errors that functions raise on a row, and the limits on what one value may grow to. */
final class Failures {
  static final int LONGEST_TEXT = 16 * 1024 * 1024;
  static final int LONGEST_SEQUENCE = 10_000_000;

  private Failures() {}

  /** The computation is written out with its values, as in "2147483647 + 1". */
  static LakegraphException overflow(String computation, Type type) {
    return new LakegraphException(
        ErrorCode.OVERFLOW,
        ValueText.abbreviate(computation) + " overflows " + type,
        switch (type.kind()) {
          case INT -> "CAST an operand to BIGINT.";
          case BIGINT -> "CAST an operand to DECIMAL(38, 0) or DOUBLE.";
          case DECIMAL -> "CAST an operand to a DECIMAL of smaller scale, or to DOUBLE.";
          case DATE, TIMESTAMP -> "Years go from 0 to 9999.";
          default -> null;
        });
  }

  static LakegraphException divisionByZero(String computation) {
    return new LakegraphException(
        ErrorCode.DIVISION_BY_ZERO,
        "division by zero in " + computation,
        "Write nullif(divisor, 0) to get NULL.");
  }

  static LakegraphException invalid(String reason, @Nullable String hint) {
    return new LakegraphException(ErrorCode.INVALID_VALUE, reason, hint);
  }

  /** Call it before building text whose length an argument multiplies. */
  static void checkTextLength(double characters) {
    if (characters > LONGEST_TEXT) {
      throw new LakegraphException(
          ErrorCode.LIMIT_EXCEEDED,
          "the result would pass the limit of " + LONGEST_TEXT + " characters in one value");
    }
  }
}
