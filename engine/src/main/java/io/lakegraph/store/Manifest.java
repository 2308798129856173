package io.lakegraph.store;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One version of everything in a warehouse.
 *
 * @param graphs by name in lower case
 * @param bytes the file's contents; none before the first commit
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Manifest(
    long version, Map<String, String> entries, Map<String, StoredGraph> graphs, byte[] bytes) {
  static final Manifest EMPTY = new Manifest(0, Map.of(), Map.of(), new byte[0]);

  /** The entries after some changes, in which null removes. */
  Map<String, String> entriesWith(Map<String, @Nullable String> changes) {
    Map<String, String> all = new TreeMap<>(entries);
    for (Map.Entry<String, @Nullable String> change : changes.entrySet()) {
      WarehouseSnapshot.set(all, change.getKey(), change.getValue());
    }
    return all;
  }
}
