package io.lakegraph.graph.table;

import io.lakegraph.data.BytesVector;
import io.lakegraph.data.DoubleVector;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.ObjectVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import java.math.BigDecimal;
import java.util.zip.CRC32C;

/** Reduces ids of every scalar type to longs or byte strings that are equal when the ids are. */
public final class IdKeys {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private IdKeys() {}

  /** Whether an id of one type can name a vertex whose ids have the other. */
  public static boolean comparable(Type a, Type b) {
    return a.kind() == b.kind() ? a.scale() == b.scale() : a.isInteger() && b.isInteger();
  }

  /** A {@link LongVector} or a {@link BytesVector}. What it holds for a NULL is arbitrary. */
  static Vector of(Vector ids) {
    if (ids instanceof DoubleVector doubles) {
      long[] bits = new long[ids.size()];
      for (int row = 0; row < bits.length; row++) {
        // Adding zero turns -0.0 into 0.0.
        bits[row] = Double.doubleToLongBits(doubles.values()[row] + 0.0);
      }
      return new LongVector(Type.BIGINT, bits, bits.length, null);
    }
    if (ids instanceof ObjectVector) {
      VectorBuilder digits = new VectorBuilder(Type.BINARY, ids.size());
      for (int row = 0; row < ids.size(); row++) {
        digits.add(
            ids.get(row) instanceof BigDecimal value ? value.unscaledValue().toByteArray() : null);
      }
      return digits.build();
    }
    return ids;
  }

  /** The shard of each id. The stored format depends on this function. */
  public static int[] shards(Vector ids, int shardCount) {
    int[] shards = new int[ids.size()];
    Vector keys = of(ids);
    CRC32C checksum = new CRC32C();
    for (int row = 0; row < shards.length && shardCount > 1; row++) {
      long key =
          keys instanceof LongVector longs
              ? longs.values()[row]
              : fingerprint((BytesVector) keys, row, checksum);
      shards[row] = (int) ((((key * GOLDEN_RATIO) >>> 32) * shardCount) >>> 32);
    }
    return shards;
  }

  static long fingerprint(BytesVector keys, int row, CRC32C checksum) {
    checksum.reset();
    checksum.update(keys.bytes(), keys.starts()[row], keys.lengths()[row]);
    return checksum.getValue();
  }
}
