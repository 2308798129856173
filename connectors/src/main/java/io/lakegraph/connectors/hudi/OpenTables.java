package io.lakegraph.connectors.hudi;

import io.lakegraph.connectors.hadoop.HadoopSettings;
import io.lakegraph.connectors.hadoop.Location;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Opens tables, and uses a local one again for as long as its timeline stays as it is. */
final class OpenTables {
  private static final int MOST_KEPT = 256;
  private static final int ATTEMPTS = 3;
  private static final Map<String, SoftReference<Versioned>> KEPT = new ConcurrentHashMap<>();

  /** The version is null if commits came too fast to tell which one the table has. */
  record Versioned(HudiTable table, @Nullable String version) {}

  private OpenTables() {}

  static Versioned open(Location root, HadoopSettings settings) {
    String before = TableVersion.of(root);
    SoftReference<Versioned> reference = KEPT.get(root.qualified());
    Versioned kept = reference == null ? null : reference.get();
    if (kept != null && before.equals(kept.version())) {
      return kept;
    }
    for (int attempt = 1; ; attempt++) {
      HudiTable table = HudiTable.open(root, settings);
      String after = TableVersion.of(root);
      if (after.equals(before) && hasUsualTimeline(table)) {
        return keep(new Versioned(table, after));
      }
      if (after.equals(before) || attempt == ATTEMPTS) {
        return new Versioned(table, null);
      }
      before = after;
    }
  }

  private static boolean hasUsualTimeline(HudiTable table) {
    return !table.hasCompletionTimes() || table.config().getTimelinePath().equals("timeline");
  }

  /** A remote table holds one user's credentials. */
  private static Versioned keep(Versioned opened) {
    Location root = opened.table().root();
    if (root.localPath() != null) {
      if (KEPT.size() >= MOST_KEPT) {
        KEPT.clear();
      }
      KEPT.put(root.qualified(), new SoftReference<>(opened));
    }
    return opened;
  }
}
