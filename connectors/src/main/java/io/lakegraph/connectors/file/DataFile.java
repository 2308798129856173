package io.lakegraph.connectors.file;

import io.lakegraph.connectors.hadoop.Location;
import java.util.Map;

/**
 * A file of a table.
 *
 * @param partition the {@code name=value} folders above it, as they are spelled
 */
record DataFile(Location location, long size, long modifiedMillis, Map<String, String> partition) {
  String version() {
    return location + " " + size + " " + modifiedMillis;
  }
}
