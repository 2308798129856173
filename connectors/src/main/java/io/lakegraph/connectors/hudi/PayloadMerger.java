package io.lakegraph.connectors.hudi;

import static java.util.Objects.requireNonNull;

import io.lakegraph.connectors.hadoop.Location;
import io.lakegraph.data.Vector;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.udf.Jars;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.common.model.HoodiePayloadProps;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordPayload;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.OrderingValues;
import org.jspecify.annotations.Nullable;

/** Merges two versions of a record by the payload class that the table names. */
final class PayloadMerger {
  private final Location root;
  private final Constructor<?> constructor;
  private final Schema schema;
  private final AvroShape shape;
  private final Properties properties = new Properties();
  private final int[] columnOfField;
  private final List<String> columns;

  PayloadMerger(HudiTable table, TableSchema tableSchema, List<String> columns) {
    this.root = table.root();
    this.constructor = constructor(table.config().getPayloadClass());
    this.columns = columns;
    this.schema =
        tableSchema.avro().isEmpty()
            ? AvroValues.recordSchema("record", "hoodie", tableSchema.columns())
            : new Schema.Parser().parse(tableSchema.avro());
    this.shape = AvroShape.parse(schema.toString());
    this.columnOfField =
        schema.getFields().stream().mapToInt(field -> columns.indexOf(field.name())).toArray();
    properties.putAll(table.config().getProps());
    properties.putAll(table.config().getTableMergeProperties());
    if (!tableSchema.orderingColumns().isEmpty()) {
      properties.setProperty(
          HoodiePayloadProps.PAYLOAD_ORDERING_FIELD_PROP_KEY,
          String.join(",", tableSchema.orderingColumns()));
    }
  }

  /** The name comes from the table's files, so nothing but a payload class is ever initialised. */
  private static Constructor<?> constructor(String className) {
    try {
      Class<?> type = Jars.load(className, null);
      if (!HoodieRecordPayload.class.isAssignableFrom(type)) {
        throw HudiTable.unsupported(className + " as a payload class");
      }
      return type.getConstructor(GenericRecord.class, Comparable.class);
    } catch (NoSuchMethodException e) {
      throw HudiTable.unsupported(className + " as a payload class").causedBy(e);
    } catch (LakegraphException e) {
      throw e.code() != ErrorCode.UNKNOWN_NAME
          ? e
          : new LakegraphException(
              ErrorCode.UNSUPPORTED,
              "the Hudi table merges rows with the payload class "
                  + className
                  + ", which is not on the class path",
              "Add its jar with --jar.");
    }
  }

  private HoodieRecordPayload<?> payload(GenericRecord record, Comparable<?> orderingValue)
      throws IOException {
    try {
      return (HoodieRecordPayload<?>) constructor.newInstance(record, orderingValue);
    } catch (ReflectiveOperationException e) {
      throw new IOException(constructor.getName() + " failed: " + e.getCause(), e);
    }
  }

  RowVersion merge(RowVersion older, RowVersion newer, int[] ordering) {
    return HudiTable.guarded(root, () -> combine(older, newer, ordering));
  }

  @SuppressWarnings("ReferenceEquality") // Payloads answer with one of the records they were given.
  private RowVersion combine(RowVersion older, RowVersion newer, int[] ordering)
      throws IOException {
    GenericRecord stored = record(older);
    GenericRecord incoming = record(newer);
    HoodieRecordPayload<?> payload = payload(incoming, orderingValue(incoming, ordering));
    Option<IndexedRecord> result = payload.combineAndGetUpdateValue(stored, schema, properties);
    if (result.isEmpty()) {
      return new RowVersion(newer.columns(), newer.row(), RowVersion.State.DELETED);
    }
    if (result.get() == stored || result.get() == HoodieRecord.SENTINEL) {
      return older;
    }
    List<?> values =
        (List<?>)
            requireNonNull(new AvroDecoder(HoodieAvroUtils.avroToBytes(result.get())).read(shape));
    @Nullable Vector[] merged = new Vector[columns.size()];
    for (int column = 0; column < merged.length; column++) {
      Vector vector = newer.columns()[column];
      merged[column] = vector == null ? null : vector.slice(newer.row(), 1);
    }
    for (int field = 0; field < columnOfField.length; field++) {
      if (columnOfField[field] >= 0) {
        merged[columnOfField[field]] =
            Vector.constant(shape.parts().get(field).type(), values.get(field), 1);
      }
    }
    return new RowVersion(merged, 0, RowVersion.State.LIVE);
  }

  private GenericRecord record(RowVersion version) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int column : columnOfField) {
      values.add(column < 0 ? null : version.value(column));
    }
    return AvroValues.record(schema, values);
  }

  private Comparable<?> orderingValue(GenericRecord record, int[] ordering) {
    Comparable<?>[] values = new Comparable<?>[ordering.length];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          (Comparable<?>)
              HoodieAvroUtils.getNestedFieldVal(record, columns.get(ordering[i]), true, false);
    }
    return values.length == 0 || values[0] == null
        ? OrderingValues.getDefault()
        : OrderingValues.create(values);
  }
}
