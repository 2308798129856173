package io.lakegraph.store.format;

import io.lakegraph.data.BytesVector;
import io.lakegraph.data.DoubleVector;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import java.util.Arrays;

/** Stores one block of a column: which rows are NULL, then the values of the others. */
public final class ColumnCodec {
  private ColumnCodec() {}

  public static void write(Vector block, ByteWriter out) {
    int[] flags = new int[block.nulls() == null ? 0 : block.size()];
    int[] filled = new int[flags.length];
    int count = 0;
    for (int row = 0; row < flags.length; row++) {
      if (block.isNull(row)) {
        flags[row] = 1;
      } else {
        filled[count++] = row;
      }
    }
    boolean anyNulls = count < flags.length;
    out.writeBoolean(anyNulls);
    if (anyNulls) {
      IntegerCodec.write(flags, 0, flags.length, out);
    }
    writeValues(anyNulls ? block.gather(filled, count) : block, out);
  }

  private static void writeValues(Vector values, ByteWriter out) {
    if (values instanceof LongVector longs) {
      IntegerCodec.write(Arrays.copyOf(longs.values(), values.size()), out);
    } else if (values instanceof DoubleVector doubles) {
      DoubleCodec.write(doubles.values(), values.size(), out);
    } else if (values instanceof BytesVector bytes) {
      BytesCodec.write(bytes, out);
    } else {
      VectorBuilder encoded = new VectorBuilder(Type.BINARY, values.size());
      for (int row = 0; row < values.size(); row++) {
        ByteWriter value = new ByteWriter();
        ValueCodec.write(values.type(), values.get(row), value);
        encoded.add(value.toArray());
      }
      BytesCodec.write((BytesVector) encoded.build(), out);
    }
  }

  public static Vector read(ByteReader in, Type type, int rows) {
    if (!in.readBoolean()) {
      return readValues(in, type, rows);
    }
    int[] places = new int[rows];
    IntegerCodec.read(in, places, 0, rows);
    int count = 0;
    for (int row = 0; row < rows; row++) {
      places[row] = places[row] == 1 ? -1 : count++;
    }
    return readValues(in, type, count).gatherOrNull(places, rows);
  }

  private static Vector readValues(ByteReader in, Type type, int count) {
    return switch (type.layout()) {
      case LONG -> new LongVector(type, IntegerCodec.read(in, count), count, null);
      case DOUBLE -> new DoubleVector(type, DoubleCodec.read(in, count), count, null);
      case BYTES -> BytesCodec.read(in, type, count);
      case OBJECT -> {
        BytesVector encoded = BytesCodec.read(in, Type.BINARY, count);
        VectorBuilder values = new VectorBuilder(type, count);
        for (int row = 0; row < count; row++) {
          values.add(ValueCodec.read(type, new ByteReader(encoded.bytes(), encoded.starts()[row])));
        }
        yield values.build();
      }
    };
  }
}
