package io.lakegraph.connectors.hudi;

import io.lakegraph.connector.Fingerprint;
import io.lakegraph.connectors.hadoop.Location;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Tells whether a table has changed from a listing of its timeline, without Hudi's library. */
final class TableVersion {
  private TableVersion() {}

  /** Text that differs once an instant has completed or gone, or the properties have changed. */
  static String of(Location root) {
    Location meta = root.child(".hoodie");
    StringBuilder text = new StringBuilder(root.qualified());
    try {
      for (Location folder : List.of(meta, meta.child("timeline"))) {
        for (Location.Status file : settledFiles(folder)) {
          text.append('/').append(file.location().name());
          text.append(' ').append(file.size()).append(' ').append(file.modifiedMillis());
        }
      }
    } catch (IOException e) {
      throw meta.failure("read", e);
    }
    return Fingerprint.of(text);
  }

  /** On the local disk, where each status costs a call, most files are ruled out by name. */
  private static List<Location.Status> settledFiles(Location folder) throws IOException {
    List<Location.Status> files = new ArrayList<>();
    Path local = folder.localPath();
    if (local == null) {
      try {
        files.addAll(folder.list());
      } catch (FileNotFoundException e) {
        return files;
      }
    } else {
      String[] names = Objects.requireNonNullElse(local.toFile().list(), new String[0]);
      Arrays.sort(names);
      for (String name : names) {
        Location.Status status = isSettled(name) ? folder.child(name).status() : null;
        if (status != null) {
          files.add(status);
        }
      }
    }
    files.removeIf(file -> file.isFolder() || !isSettled(file.location().name()));
    return files;
  }

  private static boolean isSettled(String name) {
    return name.equals("hoodie.properties")
        || (Character.isDigit(name.charAt(0))
            && !name.endsWith(".requested")
            && !name.endsWith(".inflight"));
  }
}
