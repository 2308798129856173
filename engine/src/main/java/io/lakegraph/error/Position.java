package io.lakegraph.error;

import java.util.List;

/** A place in a script: the script's name and text, and a character offset into the text. */
public record Position(String file, String text, int offset) {
  private static final int EXCERPT_REACH = 80;

  public int line() {
    return 1 + (int) text.chars().limit(offset).filter(c -> c == '\n').count();
  }

  public int column() {
    return offset - lineStart() + 1;
  }

  /** The line, cut to what is near this place, above a caret. Secrets on it are masked. */
  List<String> excerpt() {
    int lineEnd = text.indexOf('\n', offset);
    int end = Math.min(lineEnd < 0 ? text.length() : lineEnd, offset + EXCERPT_REACH);
    int start = Math.max(lineStart(), offset - EXCERPT_REACH);
    String shown = Secrets.mask(text).substring(start, end).replace('\t', ' ').stripTrailing();
    return List.of(shown, " ".repeat(offset - start) + "^");
  }

  private int lineStart() {
    return text.lastIndexOf('\n', offset - 1) + 1;
  }

  @Override
  public String toString() {
    return file + ":" + line() + ":" + column();
  }
}
