package io.lakegraph.connectors.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegraph.connector.Options;

/**
 * How delimited text is laid out. LF, CRLF and CR always end a line that is read.
 *
 * @param lineSeparator what ends a line that is written, and also ends one that is read
 * @param trim whether spaces and tabs around a cell are dropped
 * @param quoted whether a cell may stand in double quotes
 */
public record CsvDialect(
    String separator, String lineSeparator, boolean trim, boolean quoted, Header header) {
  public static final String SEPARATOR_OPTION = "geaflow.dsl.column.separator";
  public static final String LINE_SEPARATOR_OPTION = "geaflow.dsl.line.separator";
  public static final String TRIM_OPTION = "geaflow.dsl.column.trim";
  public static final String HEADER_OPTION = "geaflow.dsl.skip.header";
  public static final String QUOTED_OPTION = "quoted";

  public static final CsvDialect WITH_HEADER =
      new CsvDialect(",", "\n", true, true, Header.PRESENT);

  /** Whether the first line names the columns. */
  public enum Header {
    PRESENT,
    ABSENT,
    /** As ABSENT, but a first line that spells the columns' names is refused. */
    UNSTATED
  }

  public static CsvDialect of(Options options) {
    String separator = options.get(SEPARATOR_OPTION, ",");
    String lineSeparator = options.get(LINE_SEPARATOR_OPTION, "\n");
    if (!isDelimiter(separator) || separator.contains("\n") || separator.contains("\r")) {
      throw options.invalid(
          SEPARATOR_OPTION, "Give text with no quote or line break, such as '|'.");
    }
    if (!isDelimiter(lineSeparator) || separator.startsWith(lineSeparator)) {
      throw options.invalid(
          LINE_SEPARATOR_OPTION, "Give text with no quote that differs from the column separator.");
    }
    Header header = options.getBoolean(HEADER_OPTION, false) ? Header.PRESENT : Header.ABSENT;
    return new CsvDialect(
        separator,
        lineSeparator,
        options.getBoolean(TRIM_OPTION, true),
        options.getBoolean(QUOTED_OPTION, true),
        options.find(HEADER_OPTION) == null ? Header.UNSTATED : header);
  }

  private static boolean isDelimiter(String text) {
    return !text.isEmpty() && !text.contains("\"");
  }

  /** For each byte, whether it can be the start of a separator or of a line's end. */
  boolean[] delimiterStarts() {
    boolean[] starts = new boolean[256];
    starts['\n'] = true;
    starts['\r'] = true;
    starts[separator.getBytes(UTF_8)[0] & 0xFF] = true;
    starts[lineSeparator.getBytes(UTF_8)[0] & 0xFF] = true;
    return starts;
  }
}
