package io.lakegraph.connectors.file;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Boxing;
import io.lakegraph.data.BytesVector;
import io.lakegraph.data.DoubleVector;
import io.lakegraph.data.Field;
import io.lakegraph.data.Kind;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.jspecify.annotations.Nullable;

/** Hands rows to Parquet's record writer, in the layout of {@link ParquetColumns}. */
final class ParquetRecords extends WriteSupport<ParquetRecords.Row> {
  private final List<Field> columns;
  private @Nullable RecordConsumer consumer;

  record Row(Batch batch, int number) {}

  ParquetRecords(List<Field> columns) {
    this.columns = columns;
  }

  @Override
  public WriteContext init(Configuration unused) {
    return context();
  }

  @Override
  public WriteContext init(ParquetConfiguration unused) {
    return context();
  }

  private WriteContext context() {
    return new WriteContext(ParquetColumns.schema(columns), Map.of());
  }

  @Override
  public void prepareForWrite(RecordConsumer recordConsumer) {
    consumer = recordConsumer;
  }

  @Override
  public void write(Row row) {
    RecordConsumer out = requireNonNull(consumer);
    out.startMessage();
    for (int i = 0; i < columns.size(); i++) {
      Vector vector = row.batch().column(i);
      if (!vector.isNull(row.number())) {
        Field column = columns.get(i);
        out.startField(column.name(), i);
        writeCell(column.type(), vector, row.number(), out);
        out.endField(column.name(), i);
      }
    }
    out.endMessage();
  }

  private static void writeCell(Type type, Vector vector, int row, RecordConsumer out) {
    if (vector instanceof LongVector longs) {
      writeLong(type, longs.values()[row], out);
    } else if (vector instanceof DoubleVector doubles) {
      writeDouble(type, doubles.values()[row], out);
    } else if (vector instanceof BytesVector texts) {
      // "Reused" makes Parquet copy what it keeps, instead of holding on to the whole array.
      out.addBinary(
          Binary.fromReusedByteArray(texts.bytes(), texts.starts()[row], texts.lengths()[row]));
    } else {
      writeValue(type, requireNonNull(vector.get(row)), out);
    }
  }

  private static void writeLong(Type type, long value, RecordConsumer out) {
    switch (type.kind()) {
      case BOOLEAN -> out.addBoolean(value != 0);
      case INT, DATE -> out.addInteger((int) value);
      default -> out.addLong(value);
    }
  }

  private static void writeDouble(Type type, double value, RecordConsumer out) {
    if (type.kind() == Kind.FLOAT) {
      out.addFloat((float) value);
    } else {
      out.addDouble(value);
    }
  }

  private static void writeValue(Type type, Object value, RecordConsumer out) {
    switch (type.kind()) {
      case FLOAT, DOUBLE -> writeDouble(type, (Double) value, out);
      case VARCHAR -> out.addBinary(Binary.fromString((String) value));
      case BINARY -> out.addBinary(Binary.fromConstantByteArray((byte[]) value));
      case DECIMAL -> writeDecimal(type, ((BigDecimal) value).unscaledValue(), out);
      case ROW -> writeGroup(type.fields(), (List<?>) value, out);
      case ARRAY ->
          writeRepeated(
              ParquetColumns.LIST,
              type,
              ((List<?>) value).stream().map(Collections::singletonList).toList(),
              out);
      case MAP ->
          writeRepeated(
              ParquetColumns.KEY_VALUE,
              type,
              ((Map<?, ?>) value)
                  .entrySet().stream()
                      .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                      .toList(),
              out);
      default -> writeLong(type, Boxing.unbox(value), out);
    }
  }

  private static void writeDecimal(Type type, BigInteger unscaled, RecordConsumer out) {
    if (type.precision() <= ParquetColumns.LONG_DECIMAL_DIGITS) {
      out.addLong(unscaled.longValueExact());
    } else {
      ByteBuffer bytes = ByteBuffer.allocate(ParquetColumns.WIDE_DECIMAL_BYTES);
      bytes.putLong(unscaled.shiftRight(Long.SIZE).longValue()).putLong(unscaled.longValue());
      out.addBinary(Binary.fromConstantByteArray(bytes.array()));
    }
  }

  private static void writeGroup(List<Field> fields, List<?> values, RecordConsumer out) {
    out.startGroup();
    for (int i = 0; i < fields.size(); i++) {
      Object value = values.get(i);
      if (value != null) {
        out.startField(fields.get(i).name(), i);
        writeValue(fields.get(i).type(), value, out);
        out.endField(fields.get(i).name(), i);
      }
    }
    out.endGroup();
  }

  private static void writeRepeated(
      String name, Type type, List<? extends List<?>> entries, RecordConsumer out) {
    out.startGroup();
    if (!entries.isEmpty()) {
      out.startField(name, 0);
      entries.forEach(entry -> writeGroup(type.fields(), entry, out));
      out.endField(name, 0);
    }
    out.endGroup();
  }
}
