package io.lakegraph.connectors.hudi;

import static java.util.Objects.requireNonNull;

import io.lakegraph.connector.PartChanges;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hudi.common.model.HoodieRecord;
import org.jspecify.annotations.Nullable;

/** Works out from the commits alone which file groups changed since a position, and how. */
final class TimelineChanges {
  private final Snapshot snapshot;
  private final HudiTable table;
  private final TimelinePosition before;
  private final List<Commit> unseen = new ArrayList<>();
  private final List<PartChanges.Regrouping> regroupings = new ArrayList<>();
  private final Set<String> rewritten = new HashSet<>();
  private final Set<String> rearranged = new HashSet<>();

  /** For each file group, the unseen commits that logged to it, oldest first. */
  private final Map<String, List<Commit>> logged = new HashMap<>();

  TimelineChanges(Snapshot snapshot, TimelinePosition before) {
    this.snapshot = snapshot;
    this.table = snapshot.table();
    this.before = before;
    for (Commit commit : snapshot.commits()) {
      if (!before.completed().contains(commit.time())) {
        unseen.add(commit);
      }
    }
  }

  /** Without a reader of records, a file group that was logged to counts as rewritten. */
  PartChanges ofColumns(TableSchema schema, List<String> columns, @Nullable NewRecords records) {
    String obstacle = obstacle(schema);
    if (obstacle != null) {
      return PartChanges.unknown(obstacle);
    }
    boolean servicesChangeRows =
        columns.contains(HoodieRecord.FILENAME_METADATA_FIELD)
            || columns.contains(HoodieRecord.COMMIT_SEQNO_METADATA_FIELD);
    List<Commit> services = new ArrayList<>();
    for (Commit commit : unseen) {
      if (commit.isTableService() && !servicesChangeRows) {
        services.add(commit);
      } else {
        addWrites(commit, records != null && !commit.isTableService());
      }
    }
    services.forEach(this::addService);
    findOvertakenLogs();
    Map<String, PartChanges.Log> appended = new HashMap<>();
    logged.forEach(
        (group, commits) -> {
          if (!rewritten.contains(group)) {
            appended.put(group, job -> requireNonNull(records).read(group, commits, job));
          }
        });
    return new PartChanges(null, regroupings, rewritten, appended, rearranged);
  }

  /** Why the unseen commits are not the whole difference, or null if they are. */
  private @Nullable String obstacle(TableSchema schema) {
    if (before.completed().isEmpty()) {
      return "the table was empty";
    }
    List<String> gone = new ArrayList<>(before.completed());
    gone.removeIf(time -> table.commit(time) != null);
    if (!gone.isEmpty() && !wereArchived(gone)) {
      return "commits were undone, or the table was created again";
    }
    String newest = Collections.max(before.completed());
    if (table.commit(newest) == null
        || table.client().getActiveTimeline().isBeforeTimelineStarts(newest)
        || before.pending().stream()
            .anyMatch(time -> table.isArchived(time) && table.hasArchive())) {
      return "the commits since the last refresh were archived";
    }
    if (!before.shape().equals(TimelinePosition.of(snapshot, schema).shape())
        || unseen.stream().anyMatch(commit -> commit.operation().equals("ALTER_SCHEMA"))) {
      return "the table's schema or properties changed";
    }
    return null;
  }

  private boolean wereArchived(List<String> times) {
    return times.stream().allMatch(table::isArchived)
        && table.hasArchive()
        && Collections.disjoint(new History(table).undone().keySet(), times);
  }

  private void addWrites(Commit commit, boolean logsCanBeRead) {
    commit
        .writes()
        .forEach(
            (partition, writes) -> {
              for (Commit.Write write : writes) {
                String group = FileGroups.name(partition, write.fileId());
                if (write.isLog() && logsCanBeRead) {
                  logged.computeIfAbsent(group, absent -> new ArrayList<>()).add(commit);
                } else {
                  rewritten.add(group);
                }
              }
            });
    commit.replaced().keySet().forEach(partition -> rewritten.addAll(replaced(commit, partition)));
  }

  private void addService(Commit commit) {
    Set<String> partitions = new TreeSet<>(commit.writes().keySet());
    partitions.addAll(commit.replaced().keySet());
    for (String partition : partitions) {
      List<String> from = replaced(commit, partition);
      List<String> to = written(commit, partition);
      rearranged.addAll(to);
      if (commit.operation().equals("LOG_COMPACT")) {
        // Its blocks take the place of those that it sums up, seen and unseen alike.
        to.stream().filter(logged::containsKey).forEach(rewritten::add);
      } else if (commit.operation().equals("CLUSTER")) {
        if (from.isEmpty()
            || from.stream()
                .anyMatch(group -> rewritten.contains(group) || logged.containsKey(group))) {
          rewritten.addAll(from);
          rewritten.addAll(to);
        } else {
          regroupings.add(new PartChanges.Regrouping(from, to));
        }
      }
    }
  }

  /** Records can be applied on top only if Hudi also applies them last, and in the same order. */
  private void findOvertakenLogs() {
    logged.forEach(
        (group, commits) -> {
          for (int i = 1; i < commits.size() && table.hasCompletionTimes(); i++) {
            if (completion(commits.get(i)).compareTo(completion(commits.get(i - 1))) < 0) {
              rewritten.add(group);
            }
          }
          for (Commit seen : snapshot.commits()) {
            if (seen.time().compareTo(commits.get(0).time()) > 0
                && before.completed().contains(seen.time())
                && written(seen, FileGroups.partitionOf(group)).contains(group)) {
              rewritten.add(group);
            }
          }
        });
  }

  private static String completion(Commit commit) {
    return commit.instant().getCompletionTime();
  }

  private static List<String> written(Commit commit, String partition) {
    return commit.writesIn(partition).stream()
        .map(write -> FileGroups.name(partition, write.fileId()))
        .distinct()
        .toList();
  }

  private static List<String> replaced(Commit commit, String partition) {
    return commit.replacedIn(partition).stream()
        .map(fileId -> FileGroups.name(partition, fileId))
        .toList();
  }
}
