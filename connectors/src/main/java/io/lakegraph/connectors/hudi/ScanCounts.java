package io.lakegraph.connectors.hudi;

/** What a source's scans have read and skipped. */
final class ScanCounts {
  private long partitionsRead;
  private long partitions;
  private long filesRead;
  private long files;
  private long rowGroupsRead;
  private long rowGroups;
  private long logs;

  synchronized void addPartitions(Partitioning.Selection selection) {
    partitionsRead += selection.paths().size();
    partitions += selection.paths().size() + selection.skipped();
  }

  synchronized void addSlice(Slice slice, int groupsRead, int groups) {
    filesRead += groupsRead > 0 ? 1 : 0;
    files += slice.base() == null ? 0 : 1;
    rowGroupsRead += groupsRead;
    rowGroups += groups;
    logs += slice.logs().size();
  }

  /** Empty before the first scan. Each total is within what the step before it has left. */
  synchronized String summary() {
    if (partitions == 0) {
      return "";
    }
    return "partitions "
        + partitionsRead
        + " of "
        + partitions
        + ", base files "
        + filesRead
        + " of "
        + files
        + ", row groups "
        + rowGroupsRead
        + " of "
        + rowGroups
        + ", log files "
        + logs;
  }
}
