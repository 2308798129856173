package io.lakegraph.connectors.text;

import java.util.List;
import java.util.SplittableRandom;

/** Random text made of what troubles delimited files and JSON. */
public final class AwkwardText {
  private static final List<String> PIECES =
      List.of(
          "a", "null", ",", "|", ";", "\"", "\"\"", "\n", "\r", "\r\n", " ", "\t", "\\", "图", "😀",
          "\uFEFF", "\u0001", "word");

  private AwkwardText() {}

  public static String next(SplittableRandom random) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(5); i > 0; i--) {
      text.append(PIECES.get(random.nextInt(PIECES.size())));
    }
    return text.toString();
  }
}
