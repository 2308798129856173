package io.lakegraph.bind;

import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.error.Position;
import java.util.function.Supplier;

/** Builds the binder's errors and gives others' errors their place. */
final class Errors {
  private Errors() {}

  static <T> T at(Position at, Supplier<T> work) {
    try {
      return work.get();
    } catch (LakegraphException e) {
      throw e.at(at);
    }
  }

  static LakegraphException invalid(Position at, String reason) {
    return new LakegraphException(ErrorCode.INVALID_QUERY, reason).at(at);
  }

  static LakegraphException mismatch(Position at, String reason) {
    return new LakegraphException(ErrorCode.TYPE_MISMATCH, reason).at(at);
  }

  static LakegraphException unsupported(Position at, String what, String hint) {
    return new LakegraphException(ErrorCode.UNSUPPORTED, what + " is not supported", hint).at(at);
  }

  static String columns(int count) {
    return count + (count == 1 ? " column" : " columns");
  }
}
