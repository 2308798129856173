package io.lakegraph.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegraph.connectors.hadoop.Location;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * A file of a table.
 *
 * @param partition the {@code name=value} folders above it, as they are spelled
 */
public record DataFile(
    Location location, long size, long modifiedMillis, Map<String, String> partition) {
  /** Text that changes whenever one of the files does. */
  public static String version(List<DataFile> files) {
    return UUID.nameUUIDFromBytes(
            files.stream().map(DataFile::version).collect(Collectors.joining("\n")).getBytes(UTF_8))
        .toString();
  }

  private String version() {
    return location + " " + size + " " + modifiedMillis;
  }
}
