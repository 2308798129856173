package io.lakegraph.connectors.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import org.jspecify.annotations.Nullable;

/** Reports what is wrong in one file, by line, or counts the rows that the user chose to skip. */
public final class Faults {
  private static final int LONGEST_SHOWN = 80;

  private final TextFile file;
  private final @Nullable SkippedRows skipped;

  /** Bad rows are errors unless there is a place to count them. */
  public Faults(TextFile file, @Nullable SkippedRows skipped) {
    this.file = file;
    this.skipped = skipped;
  }

  /** Some text in quotes, on one line and cut to a length that a message can hold. */
  static String shown(byte[] bytes, int start, int end) {
    String text = new String(bytes, start, Math.min(end - start, LONGEST_SHOWN), UTF_8);
    String oneLine = text.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t");
    return "'" + oneLine + (end - start > LONGEST_SHOWN ? "...'" : "'");
  }

  static LakegraphException bad(String reason, @Nullable String hint) {
    return new LakegraphException(ErrorCode.BAD_DATA, reason, hint);
  }

  static LakegraphException missingId() {
    return bad("the value is missing, and an id cannot be NULL", "Fill it in or remove the row.");
  }

  boolean skipsBadRows() {
    return skipped != null;
  }

  /** The failure with the file and line before it. */
  LakegraphException at(long offset, LakegraphException failure) {
    return bad(failure.reason(), failure.hint()).in(file + ", line " + file.lineAt(offset));
  }

  /** Returns only if the row is to be skipped. */
  void badRow(long offset, LakegraphException failure) {
    if (skipped == null) {
      throw at(offset, failure);
    }
    skipped.add(() -> at(offset, failure).reason());
  }
}
