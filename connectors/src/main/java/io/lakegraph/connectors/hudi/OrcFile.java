package io.lakegraph.connectors.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.connectors.hadoop.Location;
import io.lakegraph.connectors.parquet.ParquetFile;
import io.lakegraph.data.Batch;
import io.lakegraph.data.Boxing;
import io.lakegraph.data.Field;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import io.lakegraph.flow.BatchConsumer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** An ORC base file, read a stripe at a time by the ORC library. */
final class OrcFile implements BaseFile {
  private final Location location;
  private final Configuration configuration;
  private final TypeDescription schema;
  private final List<StripeInformation> stripes;

  private OrcFile(Location location, Configuration configuration) throws IOException {
    this.location = location;
    this.configuration = configuration;
    try (Reader reader = reader()) {
      this.schema = reader.getSchema();
      this.stripes = reader.getStripes();
    }
  }

  static BaseFile open(Location location, Configuration configuration) {
    return HudiTable.guarded(location, () -> new OrcFile(location, configuration));
  }

  private Reader reader() throws IOException {
    if (location.require().size() == 0) {
      throw new IOException("the file is empty");
    }
    return org.apache.orc.OrcFile.createReader(
        new org.apache.hadoop.fs.Path(location.qualified()),
        org.apache.orc.OrcFile.readerOptions(configuration).useUTCTimestamp(true));
  }

  @Override
  public List<Field> columns() {
    return typeOf(schema).fields();
  }

  @Override
  public boolean isInMicroseconds(String column) {
    return false;
  }

  @Override
  public List<ParquetFile.Split> splits(List<ColumnFilter> filters) {
    List<ParquetFile.Split> splits = new ArrayList<>();
    long firstRow = 0;
    for (StripeInformation stripe : stripes) {
      splits.add(new ParquetFile.Split(splits.size(), firstRow, stripe.getNumberOfRows()));
      firstRow += stripe.getNumberOfRows();
    }
    return splits;
  }

  @Override
  public boolean read(
      ParquetFile.Split split, List<String> columns, int batchRows, BatchConsumer out) {
    StripeInformation stripe = stripes.get(split.rowGroup());
    int[] positions = columns.stream().mapToInt(schema.getFieldNames()::indexOf).toArray();
    boolean[] included = new boolean[schema.getMaximumId() + 1];
    included[0] = true;
    for (int position : positions) {
      TypeDescription column = schema.getChildren().get(position);
      Arrays.fill(included, column.getId(), column.getMaximumId() + 1, true);
    }
    VectorizedRowBatch rows = schema.createRowBatch(batchRows);
    try (Reader reader = reader();
        RecordReader records =
            reader.rows(
                reader.options().range(stripe.getOffset(), stripe.getLength()).include(included))) {
      while (HudiTable.guarded(location, () -> records.nextBatch(rows))) {
        Vector[] vectors = new Vector[positions.length];
        Arrays.setAll(
            vectors,
            i ->
                vector(schema.getChildren().get(positions[i]), rows.cols[positions[i]], rows.size));
        if (!out.accept(new Batch(rows.size, vectors))) {
          return false;
        }
      }
      return true;
    } catch (IOException e) {
      throw location.failure("read", e);
    }
  }

  private static Type typeOf(TypeDescription type) {
    List<TypeDescription> children = type.getChildren();
    return switch (type.getCategory()) {
      case BOOLEAN -> Type.BOOLEAN;
      case BYTE, SHORT, INT -> Type.INT;
      case LONG -> Type.BIGINT;
      case FLOAT -> Type.FLOAT;
      case DOUBLE -> Type.DOUBLE;
      case STRING, VARCHAR, CHAR -> Type.VARCHAR;
      case BINARY -> Type.BINARY;
      case DATE -> Type.DATE;
      case TIMESTAMP, TIMESTAMP_INSTANT -> Type.TIMESTAMP;
      case DECIMAL -> Type.decimal(type.getPrecision(), type.getScale());
      case LIST -> Type.array(typeOf(children.get(0)));
      case MAP -> Type.map(typeOf(children.get(0)), typeOf(children.get(1)));
      case STRUCT ->
          Type.row(
              IntStream.range(0, children.size())
                  .mapToObj(i -> new Field(type.getFieldNames().get(i), typeOf(children.get(i))))
                  .toList());
      default -> throw HudiTable.unsupported("the ORC type " + type);
    };
  }

  private static Vector vector(TypeDescription description, ColumnVector column, int size) {
    Type type = typeOf(description);
    VectorBuilder out = new VectorBuilder(type, size);
    for (int row = 0; row < size; row++) {
      int at = column.isRepeating ? 0 : row;
      if (!column.noNulls && column.isNull[at]) {
        out.addNull();
      } else if (column instanceof LongColumnVector longs) {
        out.addLong(longs.vector[at]);
      } else if (column instanceof BytesColumnVector bytes && bytes.length[at] > 0) {
        out.addBytes(bytes.vector[at], bytes.start[at], bytes.length[at]);
      } else {
        out.add(value(type, column, row));
      }
    }
    return out.build();
  }

  private static @Nullable Object value(Type type, ColumnVector column, int row) {
    int at = column.isRepeating ? 0 : row;
    if (!column.noNulls && column.isNull[at]) {
      return null;
    }
    return switch (type.kind()) {
      case FLOAT, DOUBLE -> ((DoubleColumnVector) column).vector[at];
      case VARCHAR, BINARY -> {
        BytesColumnVector bytes = (BytesColumnVector) column;
        byte[] copy =
            bytes.length[at] == 0
                ? new byte[0]
                : Arrays.copyOfRange(
                    bytes.vector[at], bytes.start[at], bytes.start[at] + bytes.length[at]);
        yield type.kind() == Kind.BINARY ? copy : new String(copy, UTF_8);
      }
      case DECIMAL ->
          ((DecimalColumnVector) column)
              .vector[at]
              .getHiveDecimal()
              .bigDecimalValue()
              .setScale(type.scale());
      case TIMESTAMP -> {
        TimestampColumnVector times = (TimestampColumnVector) column;
        yield Boxing.box(
            type, Math.floorDiv(times.time[at], 1000) * 1_000_000 + times.nanos[at] / 1000);
      }
      case ARRAY, MAP, ROW -> nested(type, column, at);
      default -> Boxing.box(type, ((LongColumnVector) column).vector[at]);
    };
  }

  private static Object nested(Type type, ColumnVector column, int row) {
    if (column instanceof MapColumnVector map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (int i = (int) map.offsets[row]; i < map.offsets[row] + map.lengths[row]; i++) {
        entries.put(value(type.key(), map.keys, i), value(type.element(), map.values, i));
      }
      return entries;
    }
    List<@Nullable Object> values = new ArrayList<>();
    if (column instanceof ListColumnVector list) {
      for (int i = (int) list.offsets[row]; i < list.offsets[row] + list.lengths[row]; i++) {
        values.add(value(type.element(), list.child, i));
      }
    } else {
      for (int i = 0; i < type.fields().size(); i++) {
        values.add(
            value(type.fields().get(i).type(), ((StructColumnVector) column).fields[i], row));
      }
    }
    return values;
  }
}
