package io.lakegraph.store.disk;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.Progress;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.graph.table.Column;
import io.lakegraph.graph.table.Ints;
import io.lakegraph.graph.table.Segment;
import io.lakegraph.graph.table.Table;
import io.lakegraph.graph.table.Vectors;
import io.lakegraph.store.format.ByteWriter;
import io.lakegraph.store.format.ColumnCodec;
import io.lakegraph.store.format.IntegerCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts a graph's new segments in its database, as SST files that are written in parallel and
 * ingested in one step. The caller holds the graph's lock.
 */
public final class SegmentWriter implements AutoCloseable {
  /** A file ends with the first part of a shard that takes it past this many values. */
  private static final int VALUES_PER_FILE = 1 << 17;

  private final GraphFolder folder;
  private final Job job;
  private final List<SstFile> files = new ArrayList<>();
  private volatile @Nullable Database database;

  /** Some blocks, and the contents of their segment's parts in disk order. */
  private record SstFile(List<Block> blocks, Map<Integer, Object> parts) {}

  public SegmentWriter(GraphFolder folder, Job job) {
    this.folder = folder;
    this.job = job;
  }

  /** Plans the files of a segment whose first key has ids of this type. Returns its shard runs. */
  public int add(long id, Segment segment, Table table, Type idType, GraphSnapshot graph) {
    ShardRuns shards = ShardRuns.of(segment.ints(Segment.VERTEX), idType, graph);
    Map<Integer, Object> parts = inDiskOrder(segment, table, shards.positions(true));
    List<Block> blocks = new ArrayList<>();
    for (int part : parts.keySet()) {
      blocks.addAll(Block.cut(id, part, shards.rowsByShard()));
    }
    parts.put(Segment.TOMBSTONES, segment.ints(Segment.TOMBSTONES));
    blocks.addAll(Block.cut(id, Segment.TOMBSTONES, segment.tombstoneCount()));
    parts.put(StoredSegment.SHARD_RUNS, shards.runs());
    blocks.addAll(Block.cut(id, StoredSegment.SHARD_RUNS, shards.runs().length));
    blocks.sort((a, b) -> a.shard() != b.shard() ? a.shard() - b.shard() : a.part() - b.part());
    long values = 0;
    for (int i = 0, first = 0; i < blocks.size(); i++) {
      values += blocks.get(i).count();
      if (i + 1 == blocks.size() || (values >= VALUES_PER_FILE && blocks.get(i + 1).index() == 0)) {
        files.add(new SstFile(blocks.subList(first, i + 1), parts));
        first = i + 1;
        values = 0;
      }
    }
    return shards.runs().length / 2;
  }

  private Map<Integer, Object> inDiskOrder(
      Segment segment, Table table, int @Nullable [] positions) {
    Map<Integer, Object> parts = new HashMap<>();
    for (int key = Segment.VERTEX; key <= Segment.TARGET; key++) {
      if (segment.partIds().contains(key)) {
        parts.put(
            key, positions == null ? segment.ints(key) : Ints.gather(segment.ints(key), positions));
      }
    }
    for (Column column : table.columns()) {
      Vector values = segment.values(column);
      if (values != null) {
        parts.put(column.id(), positions == null ? values : Vectors.gather(values, positions, job));
      }
    }
    return parts;
  }

  /** Writes what was added, after dropping what a failed writer left beside the known segments. */
  public void write(Set<Long> knownSegments) throws IOException {
    Path incoming = folder.path().resolve("incoming");
    Folders.create(folder.path());
    Folders.delete(incoming);
    Files.createDirectory(incoming);
    try {
      List<String> paths = new ArrayList<>();
      for (int i = 0; i < files.size(); i++) {
        paths.add(incoming.resolve(i + ".sst").toString());
      }
      Progress.Step step = job.progress().start("storing the graph", files.size() + 1L);
      job.parallel(
          files.size() + 1,
          (task, worker) -> {
            if (task == 0) {
              database = Database.openToWrite(folder.path(), knownSegments.isEmpty());
              keepOnly(knownSegments);
            } else {
              SstFile file = files.get(task - 1);
              ByteWriter out = new ByteWriter();
              Database.writeFile(
                  Path.of(paths.get(task - 1)), file.blocks, block -> encode(block, file, out));
            }
            step.advance();
          });
      if (!paths.isEmpty()) {
        requireNonNull(database).ingest(paths);
      }
    } finally {
      files.clear();
      Folders.delete(incoming);
    }
  }

  private byte[] encode(Block block, SstFile file, ByteWriter out) {
    job.checkCancelled();
    out.clear();
    Object contents = requireNonNull(file.parts.get(block.part()));
    if (contents instanceof int[] values) {
      IntegerCodec.write(values, block.from(), block.count(), out);
    } else {
      ColumnCodec.write(((Vector) contents).slice(block.from(), block.count()), out);
    }
    return out.seal(block.key());
  }

  /** Reclaims all other segments, if the database was opened. */
  public void keepOnly(Set<Long> segments) {
    Database open = database;
    if (open != null) {
      open.keepOnly(segments);
    }
  }

  @Override
  public void close() {
    Database open = database;
    database = null;
    if (open != null) {
      open.close();
    }
  }
}
