package io.lakegraph.sql;

/**
 * A word, literal or sign of a script.
 *
 * @param text for a string or a quoted name, its value without quotes or escapes
 * @param key for a word its text in upper case, for a sign the sign, and otherwise empty
 */
record Token(Sort sort, String text, String key, int start, int end) {
  enum Sort {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    SIGN,
    END
  }

  /** Text that reads back as this token. */
  String spelling() {
    return switch (sort) {
      case STRING -> SqlText.string(text);
      case QUOTED_NAME -> SqlText.name(text);
      default -> text;
    };
  }
}
