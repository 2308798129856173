package io.lakegraph.connectors.hudi;

import io.lakegraph.connector.PartChanges;
import io.lakegraph.connectors.hadoop.Location;
import io.lakegraph.data.Batch;
import io.lakegraph.data.BytesVector;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.flow.Job;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.jspecify.annotations.Nullable;

/** Reads what some commits logged to a file group, without its base file. */
final class NewRecords {
  private final Snapshot snapshot;
  private final TableSchema schema;
  private final RecordKeys keys;
  private final List<String> columns;
  private final Map<String, List<HoodieLogFile>> logsByPartition = new ConcurrentHashMap<>();

  NewRecords(Snapshot snapshot, TableSchema schema, RecordKeys keys, List<String> columns) {
    this.snapshot = snapshot;
    this.schema = schema;
    this.keys = keys;
    this.columns = columns;
  }

  /** Null if the table has no logs, or if merging a record takes the older one's values. */
  static @Nullable RecordKeys keysIfLogsStandAlone(HudiTable table, TableSchema schema) {
    HoodieTableConfig config = table.config();
    if (config.getTableType() != HoodieTableType.MERGE_ON_READ
        || MergeRules.mode(config) == RecordMergeMode.CUSTOM
        || config.getPartialUpdateMode().isPresent()) {
      return null;
    }
    try {
      return new RecordKeys(table, schema);
    } catch (LakegraphException e) {
      // Such a table is readable for as long as it has no logs.
      return null;
    }
  }

  /** The numbers that stand for record keys. Warehouses store them. */
  static LongVector hashes(Vector recordKeys) {
    XXHash64 function = XXHashFactory.fastestJavaInstance().hash64();
    BytesVector text = (BytesVector) recordKeys;
    long[] hashes = new long[text.size()];
    for (int row = 0; row < hashes.length; row++) {
      if (!text.isNull(row)) {
        hashes[row] = function.hash(text.bytes(), text.starts()[row], text.lengths()[row], 0);
      }
    }
    return new LongVector(Type.BIGINT, hashes, hashes.length, null);
  }

  /** As {@link PartChanges.Log#read}. */
  @Nullable Batch read(String group, List<Commit> commits, Job job) {
    HudiTable table = snapshot.table();
    MergeRules rules = new MergeRules(table, schema, columns);
    boolean ranked = rules.ordering().length > 0;
    Slice logs = logsOf(group, commits, ranked);
    if (logs == null) {
      return null;
    }
    Set<String> times = commits.stream().map(Commit::time).collect(Collectors.toSet());
    LogDecoder decoder = new LogDecoder(table, schema, rules, keys);
    Latest latest = new Latest(rules);
    for (HoodieLogBlock block : LogBlocks.of(snapshot, logs)) {
      job.checkCancelled();
      boolean isNew = times.contains(LogBlocks.instant(block));
      if (isNew || (ranked && decoder.mayDelete(block))) {
        HudiTable.guarded(
            decoder.file(block),
            () -> {
              decoder.decode(block, logs.partition(), isNew ? latest::add : latest::addDeletions);
              return true;
            });
      }
    }
    return latest.tellsOutcome ? latest.toBatch() : null;
  }

  /** The logs that the commits wrote to, and maybe the earlier ones; null if any was cleaned. */
  private @Nullable Slice logsOf(String group, List<Commit> commits, boolean withEarlier) {
    String partition = FileGroups.partitionOf(group);
    String fileId = group.substring(partition.length() + 1);
    Set<String> missing = new HashSet<>();
    for (Commit commit : commits) {
      for (Commit.Write write : commit.writesIn(partition)) {
        if (write.fileId().equals(fileId)) {
          missing.add(write.fileName());
        }
      }
    }
    List<HoodieLogFile> logs = new ArrayList<>();
    for (HoodieLogFile log : logsByPartition.computeIfAbsent(partition, this::list)) {
      if (log.getFileId().equals(fileId)
          && (missing.remove(log.getFileName()) || withEarlier || !logs.isEmpty())) {
        logs.add(log);
      }
    }
    return missing.isEmpty() ? new Slice(partition, fileId, null, logs) : null;
  }

  private List<HoodieLogFile> list(String partition) {
    HudiTable table = snapshot.table();
    Location folder = table.root().child(partition);
    List<HoodieLogFile> logs = new ArrayList<>();
    for (Location.Status file : HudiTable.guarded(folder, folder::list)) {
      String name = file.location().name();
      if (!name.endsWith(".crc") && FSUtils.isLogFile(name)) {
        String path = partition.isEmpty() ? name : partition + "/" + name;
        logs.add(new HoodieLogFile(table.storage().describe(path, file)));
      }
    }
    // From table version 8 a log is one commit's, which may be running or being rolled back.
    logs.removeIf(
        log ->
            log.isCDC()
                || (table.hasCompletionTimes() && !snapshot.includes(log.getDeltaCommitTime())));
    logs.sort(HoodieLogFile.getLogFileComparator());
    return logs;
  }

  /**
   * The latest new version of each key. Where versions are ranked, what follows a delete depends on
   * the delete's rank and on the base file's row, neither of which a copy has kept.
   */
  private final class Latest {
    private final MergeRules rules;
    private final Long2ObjectMap<RowVersion> versions = new Long2ObjectLinkedOpenHashMap<>();
    private final LongSet deleted = new LongOpenHashSet();
    private boolean tellsOutcome = true;

    Latest(MergeRules rules) {
      this.rules = rules;
    }

    void addDeletions(Vector recordKeys, List<RowVersion> rows) {
      long[] hashes = hashes(recordKeys).values();
      for (int i = 0; i < hashes.length; i++) {
        if (!rows.get(i).isLive()) {
          deleted.add(hashes[i]);
        }
      }
    }

    void add(Vector recordKeys, List<RowVersion> rows) {
      long[] hashes = hashes(recordKeys).values();
      for (int i = 0; i < hashes.length; i++) {
        RowVersion row = rows.get(i);
        tellsOutcome &= !recordKeys.isNull(i) && !deleted.contains(hashes[i]) && !isPartial(row);
        RowVersion older = versions.get(hashes[i]);
        versions.put(hashes[i], older == null ? row : rules.merge(older, row));
        if (!row.isLive() && rules.ordering().length > 0) {
          deleted.add(hashes[i]);
        }
      }
    }

    private static boolean isPartial(RowVersion row) {
      return row.isLive() && Arrays.asList(row.columns()).contains(null);
    }

    Batch toBatch() {
      int size = versions.size();
      List<RowVersion> rows = new ArrayList<>(versions.values());
      long[] actions = new long[size];
      Arrays.setAll(actions, row -> actionOf(rows.get(row)));
      List<Vector> vectors = new ArrayList<>();
      for (int column = 0; column < columns.size(); column++) {
        vectors.add(RowVersion.column(rows, column, rules.types().get(column)));
      }
      vectors.add(new LongVector(Type.BIGINT, actions, size, null));
      vectors.add(new LongVector(Type.BIGINT, versions.keySet().toLongArray(), size, null));
      for (int column : rules.ordering()) {
        vectors.add(RowVersion.column(rows, column, rules.types().get(column)));
      }
      return new Batch(size, vectors.toArray(Vector[]::new));
    }

    private static long actionOf(RowVersion row) {
      return switch (row.state()) {
        case LIVE -> PartChanges.UPSERT;
        case DELETED -> PartChanges.DELETE;
        case DELETED_IN_ORDER -> PartChanges.ERASE;
      };
    }
  }
}
