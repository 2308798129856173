package io.lakegraph.connectors.hudi;

import static java.util.Objects.requireNonNull;

import io.lakegraph.connectors.hadoop.Location;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.log.HoodieLogFileReader;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;

/** Picks the log blocks of a slice that count, in the order in which they apply. */
final class LogBlocks {
  private final Snapshot snapshot;
  private final Map<String, List<HoodieLogBlock>> byInstant = new LinkedHashMap<>();

  private LogBlocks(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  /** Only the blocks' headers have been read. */
  static List<HoodieLogBlock> of(Snapshot snapshot, Slice slice) {
    LogBlocks blocks = new LogBlocks(snapshot);
    for (HoodieLogFile log : slice.logs()) {
      Location file = snapshot.table().storage().locate(log.getPath());
      Set<String> instants = HudiTable.guarded(file, () -> blocks.scan(log));
      blocks.requireCommittedBlocks(slice, file, instants);
    }
    return blocks.withCompactedOnesReplaced();
  }

  static String instant(HoodieLogBlock block) {
    return block.getLogBlockHeader().getOrDefault(HeaderMetadataType.INSTANT_TIME, "");
  }

  /** Returns the instants that have a whole block in the file. */
  private Set<String> scan(HoodieLogFile log) throws IOException {
    LocationStorage storage = snapshot.table().storage();
    Set<String> instants = new HashSet<>();
    try (HoodieLogFileReader reader =
        new HoodieLogFileReader(storage, log, null, storage.getDefaultBufferSize())) {
      while (reader.hasNext()) {
        HoodieLogBlock block = reader.next();
        instants.add(instant(block));
        if (block.getBlockType() == HoodieLogBlock.HoodieLogBlockType.COMMAND_BLOCK) {
          byInstant.remove(block.getLogBlockHeader().get(HeaderMetadataType.TARGET_INSTANT_TIME));
        } else if (block.isDataOrDeleteBlock() && snapshot.includes(instant(block))) {
          byInstant.computeIfAbsent(instant(block), time -> new ArrayList<>()).add(block);
        }
      }
    }
    return instants;
  }

  /** A torn block is normal after a failed write, but not where a commit says it wrote rows. */
  private void requireCommittedBlocks(Slice slice, Location file, Set<String> instants) {
    for (Commit commit : snapshot.commits()) {
      for (Commit.Write write : commit.writesIn(slice.partition())) {
        if (write.fileName().equals(file.name())
            && write.rows() + write.deletes() > 0
            && !instants.contains(commit.time())) {
          throw new LakegraphException(
              ErrorCode.BAD_DATA,
              "the Hudi log "
                  + file
                  + " is cut short or damaged: it lacks the rows of commit "
                  + commit.time());
        }
      }
    }
  }

  /** A log compaction's blocks take the place of the last of those that it sums up. */
  private List<HoodieLogBlock> withCompactedOnesReplaced() {
    List<String> instants = new ArrayList<>(byInstant.keySet());
    Collections.reverse(instants);
    Map<String, String> compactedInto = new HashMap<>();
    Set<String> applied = new LinkedHashSet<>();
    for (String instant : instants) {
      String survivor = compactedInto.getOrDefault(instant, instant);
      String summed =
          requireNonNull(byInstant.get(instant))
              .get(0)
              .getLogBlockHeader()
              .get(HeaderMetadataType.COMPACTED_BLOCK_TIMES);
      if (summed == null) {
        applied.add(survivor);
      } else {
        Arrays.stream(summed.split(",", -1))
            .forEach(original -> compactedInto.put(original, survivor));
      }
    }
    List<HoodieLogBlock> blocks = new ArrayList<>();
    applied.forEach(instant -> blocks.addAll(0, requireNonNull(byInstant.get(instant))));
    return blocks;
  }
}
