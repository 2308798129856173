package io.lakegraph.store.disk;

import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.flow.Job;
import io.lakegraph.graph.table.Ints;
import io.lakegraph.graph.table.Segment;
import io.lakegraph.graph.table.Vectors;
import io.lakegraph.store.format.ColumnCodec;
import io.lakegraph.store.format.IntegerCodec;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a segment is on disk, and how to read its parts back.
 *
 * @param version the warehouse version that first had it
 */
public record StoredSegment(
    GraphFolder folder, long id, long version, int rows, int tombstones, int runs)
    implements Segment.Source {
  /** The part that holds the {@link ShardRuns}. */
  static final int SHARD_RUNS = 3;

  public StoredSegment firstIn(long firstVersion) {
    return new StoredSegment(folder, id, firstVersion, rows, tombstones, runs);
  }

  @Override
  public Object read(int part, @Nullable Type type) {
    return folder.read(id, database -> read(database, part, type, Job.withDefaults()));
  }

  private Object read(Database database, int part, @Nullable Type type, Job job) {
    if (part == Segment.TOMBSTONES) {
      return readInts(database, Block.cut(id, part, tombstones), tombstones, job);
    }
    ShardRuns shards =
        new ShardRuns(readInts(database, Block.cut(id, SHARD_RUNS, 2 * runs), 2 * runs, job));
    List<Block> blocks = Block.cut(id, part, shards.rowsByShard());
    int[] positions = shards.positions(false);
    if (type == null) {
      int[] values = readInts(database, blocks, rows, job);
      return positions == null ? values : Ints.gather(values, positions);
    }
    Vector[] pieces = new Vector[blocks.size()];
    Vectors.forEachPiece(
        pieces.length,
        job,
        i ->
            pieces[i] =
                ColumnCodec.read(database.read(blocks.get(i)), type, blocks.get(i).count()));
    Vector values =
        pieces.length == 1 ? pieces[0] : Vectors.concat(type, Arrays.asList(pieces), job);
    return positions == null ? values : Vectors.gather(values, positions, job);
  }

  private static int[] readInts(Database database, List<Block> blocks, int count, Job job) {
    int[] values = new int[count];
    Vectors.forEachPiece(
        blocks.size(),
        job,
        i -> {
          Block block = blocks.get(i);
          IntegerCodec.read(database.read(block), values, block.from(), block.count());
        });
    return values;
  }
}
