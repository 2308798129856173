package io.lakegraph.store.format;

import io.lakegraph.data.BytesVector;
import io.lakegraph.data.Type;
import io.lakegraph.graph.table.IdIndex;
import java.util.Arrays;

/**
 * Stores byte strings, each without the prefix that it shares with the one before. Values that
 * repeat are stored once, with a number for each row.
 */
final class BytesCodec {
  private static final int SAMPLE_ROWS = 512;

  private BytesCodec() {}

  static void write(BytesVector values, ByteWriter out) {
    int count = values.size();
    int sampled = Math.min(count, SAMPLE_ROWS);
    int[] codes = new int[count];
    boolean repeats = IdIndex.of(values.slice(0, sampled)).size() < sampled - sampled / 16;
    int distinct = repeats ? IdIndex.of(values, codes).size() : count;
    boolean dictionary = repeats && distinct <= count / 2;
    out.writeBoolean(dictionary);
    if (!dictionary) {
      writeFrontCoded(values, out);
      return;
    }
    int[] entries = new int[distinct];
    for (int row = 0, next = 0; row < count; row++) {
      if (codes[row] == row) {
        entries[next] = row;
        codes[row] = next++;
      } else {
        codes[row] = codes[codes[row]];
      }
    }
    out.writeUnsigned(distinct);
    writeFrontCoded(values.gather(entries, distinct), out);
    IntegerCodec.write(codes, 0, count, out);
  }

  private static void writeFrontCoded(BytesVector values, ByteWriter out) {
    int count = values.size();
    byte[] bytes = values.bytes();
    int[] starts = values.starts();
    int[] lengths = values.lengths();
    int[] shared = new int[count];
    for (int row = 1; row < count; row++) {
      int most = Math.min(lengths[row - 1], lengths[row]);
      int differs =
          Arrays.mismatch(
              bytes,
              starts[row - 1],
              starts[row - 1] + most,
              bytes,
              starts[row],
              starts[row] + most);
      shared[row] = differs < 0 ? most : differs;
    }
    IntegerCodec.write(lengths, 0, count, out);
    IntegerCodec.write(shared, 0, count, out);
    for (int row = 0; row < count; row++) {
      out.writeRaw(bytes, starts[row] + shared[row], lengths[row] - shared[row]);
    }
  }

  static BytesVector read(ByteReader in, Type type, int count) {
    if (!in.readBoolean()) {
      return readFrontCoded(in, type, count);
    }
    BytesVector entries = readFrontCoded(in, type, in.readCount());
    int[] codes = new int[count];
    IntegerCodec.read(in, codes, 0, count);
    return entries.gather(codes, count);
  }

  private static BytesVector readFrontCoded(ByteReader in, Type type, int count) {
    int[] lengths = new int[count];
    int[] shared = new int[count];
    IntegerCodec.read(in, lengths, 0, count);
    IntegerCodec.read(in, shared, 0, count);
    int[] starts = new int[count];
    int total = 0;
    for (int row = 0; row < count; row++) {
      starts[row] = total;
      total += lengths[row];
    }
    byte[] bytes = new byte[total];
    for (int row = 0; row < count; row++) {
      System.arraycopy(bytes, starts[Math.max(0, row - 1)], bytes, starts[row], shared[row]);
      in.readRaw(bytes, starts[row] + shared[row], lengths[row] - shared[row]);
    }
    return new BytesVector(type, bytes, starts, lengths, count, null);
  }
}
