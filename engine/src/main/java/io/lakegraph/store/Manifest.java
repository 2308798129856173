package io.lakegraph.store;

import java.util.Map;

/**
 * One version of everything in a warehouse.
 *
 * @param graphs by name in lower case
 * @param bytes the file's contents; none before the first commit
 */
record Manifest(
    long version, Map<String, String> entries, Map<String, StoredGraph> graphs, byte[] bytes) {
  static final Manifest EMPTY = new Manifest(0, Map.of(), Map.of(), new byte[0]);
}
