package io.lakegraph.match.operator;

import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;

/** Arithmetic on numbers of matches, which fails rather than wrap. */
final class Counts {
  private Counts() {}

  static long add(long left, long right) {
    long sum = left + right;
    if (sum < 0) {
      throw overflow();
    }
    return sum;
  }

  static long multiply(long left, long right) {
    long product = left * right;
    if ((left | right) >>> 31 != 0 && (product < 0 || Math.multiplyHigh(left, right) != 0)) {
      throw overflow();
    }
    return product;
  }

  private static LakegraphException overflow() {
    return new LakegraphException(
        ErrorCode.OVERFLOW, "the number of matches does not fit a BIGINT");
  }
}
