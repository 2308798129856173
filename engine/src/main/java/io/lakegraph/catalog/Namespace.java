package io.lakegraph.catalog;

import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.sql.Name;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Where unqualified names are looked up: an instance and, after USE GRAPH, a graph's key. */
public record Namespace(String instance, @Nullable String graph) {
  public static final Namespace DEFAULT = new Namespace("default", null);

  /** The name under which the catalog keeps an object: lower case, bare in the default instance. */
  public String key(List<Name> name) {
    if (name.size() > 2) {
      throw new LakegraphException(
              ErrorCode.UNKNOWN_NAME,
              "the name '" + String.join(".", Name.texts(name)) + "' has too many parts")
          .at(name.get(0).at());
    }
    String owner = name.size() == 2 ? name.get(0).key() : instance;
    String own = name.get(name.size() - 1).key();
    return owner.equals(DEFAULT.instance) ? own : owner + "." + own;
  }

  /** As {@link #key}, for a table that is read: its name may be {@code catalog.database.table}. */
  public String relationKey(List<Name> name) {
    return name.size() <= 2
        ? key(name)
        : String.join(".", Name.texts(name)).toLowerCase(Locale.ROOT);
  }

  /** Those of the keys that are in this instance, without its name. */
  public List<String> localNames(Collection<String> keys) {
    String prefix = instance.equals(DEFAULT.instance) ? "" : instance + ".";
    return keys.stream()
        .filter(key -> key.startsWith(prefix) && key.indexOf('.', prefix.length()) < 0)
        .map(key -> key.substring(prefix.length()))
        .sorted()
        .toList();
  }
}
