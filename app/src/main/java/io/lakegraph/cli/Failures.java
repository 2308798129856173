package io.lakegraph.cli;

import static java.util.Objects.requireNonNull;

import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.error.Secrets;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;

/** Words any failure as one message, with no stack trace unless LAKEGRAPH_DEBUG asks for it. */
final class Failures {
  private static final String DEBUG_VARIABLE = "LAKEGRAPH_DEBUG";

  private Failures() {}

  static String describe(Throwable failure) {
    return requireNonNull(explained(failure).getMessage());
  }

  private static LakegraphException explained(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError) {
        return new LakegraphException(
            ErrorCode.OUT_OF_MEMORY,
            "out of memory, with a heap of " + (Runtime.getRuntime().maxMemory() >> 20) + " MB",
            "Set LAKEGRAPH_HEAP to a larger size, such as 16g, or make the statement hold less.");
      }
    }
    if (failure instanceof LakegraphException known) {
      return known;
    }
    if (failure instanceof IOException unwritten) {
      return LakegraphException.io("write to standard output", unwritten);
    }
    if (failure instanceof StackOverflowError) {
      return new LakegraphException(
          ErrorCode.LIMIT_EXCEEDED, "the statement or a value is nested too deeply");
    }
    return new LakegraphException(
        ErrorCode.INTERNAL,
        "internal error (" + failure + ")",
        "This is a fault in lakegraph. Set " + DEBUG_VARIABLE + "=1 for a stack trace to report.");
  }

  static void trace(Throwable failure, PrintStream err) {
    if (System.getenv(DEBUG_VARIABLE) != null) {
      StringWriter trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      err.print(Secrets.mask(trace.toString()));
    }
  }
}
