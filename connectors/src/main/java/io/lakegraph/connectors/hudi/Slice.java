package io.lakegraph.connectors.hudi;

import java.util.List;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieLogFile;
import org.jspecify.annotations.Nullable;

/** The files that hold one file group's rows in a snapshot. */
record Slice(
    String partition, String fileId, @Nullable HoodieBaseFile base, List<HoodieLogFile> logs) {
  long baseBytes() {
    return base == null ? 0 : base.getFileSize();
  }

  long bytes() {
    long total = baseBytes();
    for (HoodieLogFile log : logs) {
      total += log.getFileSize();
    }
    return total;
  }

  /** Empty without a base file. */
  String baseInstant() {
    return base == null ? "" : base.getCommitTime();
  }
}
