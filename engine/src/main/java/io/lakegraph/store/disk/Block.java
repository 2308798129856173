package io.lakegraph.store.disk;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One value in RocksDB: some rows of one part of a segment, all of one shard.
 *
 * @param from the first row, counted over the part's shards in order
 */
record Block(long segment, int shard, int part, int index, int from, int count) {
  static final int MOST_ROWS = 1 << 14;

  /** The blocks of a part whose shards have the given numbers of rows. */
  static List<Block> cut(long segment, int part, int... rowsByShard) {
    List<Block> blocks = new ArrayList<>();
    int from = 0;
    for (int shard = 0; shard < rowsByShard.length; shard++) {
      int end = from + rowsByShard[shard];
      for (int index = 0; from < end; index++) {
        int count = Math.min(MOST_ROWS, end - from);
        blocks.add(new Block(segment, shard, part, index, from, count));
        from += count;
      }
    }
    return blocks;
  }

  byte[] key() {
    return ByteBuffer.allocate(18)
        .putLong(segment)
        .putShort((short) shard)
        .putInt(part)
        .putInt(index)
        .array();
  }

  static long segmentOf(byte[] key) {
    return ByteBuffer.wrap(key).getLong();
  }
}
