package io.lakegraph.sql;

import io.lakegraph.error.Position;
import java.util.List;
import java.util.Locale;

/** A name as the script spells it. */
public record Name(String text, Position at) {
  /** The name in lower case: the form in which names are compared. */
  public String key() {
    return text.toLowerCase(Locale.ROOT);
  }

  public boolean is(String other) {
    return text.equalsIgnoreCase(other);
  }

  public static List<String> texts(List<Name> names) {
    return names.stream().map(Name::text).toList();
  }

  @Override
  public String toString() {
    return text;
  }
}
