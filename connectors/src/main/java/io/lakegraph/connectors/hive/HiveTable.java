package io.lakegraph.connectors.hive;

import io.lakegraph.connector.Options;
import io.lakegraph.connectors.hive.Thrift.Struct;
import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What the metastore says of a table. Field numbers are those of Hive's hive_metastore.thrift.
 *
 * @param kind such as EXTERNAL_TABLE or VIRTUAL_VIEW
 */
record HiveTable(
    String database,
    String name,
    String kind,
    Options properties,
    Storage storage,
    List<Struct> partitionKeys) {
  private static final String SPARK_PROVIDER = "spark.sql.sources.provider";

  static HiveTable of(Struct table) {
    Map<String, String> properties = table.texts(9);
    return new HiveTable(
        table.text(2),
        table.text(1),
        table.text(12),
        new Options(properties),
        Storage.of(table.struct(7), properties),
        table.list(8, Struct.class));
  }

  /** Hudi's sync names an input format of its own; Spark and Flink name Hudi in a property. */
  boolean isHudi() {
    return storage.inputFormat().contains(".Hoodie")
        || properties.get(SPARK_PROVIDER, "").toLowerCase(Locale.ROOT).endsWith("hudi")
        || properties
            .get("connector", properties.get("flink.connector", ""))
            .equalsIgnoreCase("hudi");
  }

  /** Spark and Flink may give a table a placeholder for a location, and the real one as a path. */
  String hudiPath() {
    return storage.properties().get("path", properties.get("flink.path", storage.location()));
  }

  /** Refuses the tables whose rows are not simply those of the files in their folders. */
  void checkPlain() {
    String provider = properties.get(SPARK_PROVIDER, "hive").toLowerCase(Locale.ROOT);
    if (kind.equals("VIRTUAL_VIEW")) {
      throw unsupported("is a view").withHint("Define it here with CREATE VIEW.");
    }
    if (properties.get("transactional", "").equalsIgnoreCase("true")) {
      throw unsupported("is transactional (ACID)")
          .withHint("Copy it in Hive to an external table, and read that.");
    }
    if (properties.find("storage_handler") != null) {
      throw unsupported("has the storage handler " + properties.require("storage_handler"));
    }
    if (properties.get("table_type", "").equalsIgnoreCase("iceberg")) {
      throw unsupported("is an Iceberg table");
    }
    if (!List.of("hive", "parquet", "orc").contains(provider)) {
      throw unsupported("has Spark's provider " + provider);
    }
    if (properties.find("spark.sql.sources.schema.numPartCols") != null
        && partitionKeys.isEmpty()) {
      throw unsupported("has partitions that only Spark knows");
    }
    StorageFormat.of(this, storage);
  }

  List<Field> fields(List<Struct> columns) {
    List<Field> fields = new ArrayList<>();
    for (Struct column : columns) {
      Type type = HiveTypes.parse(column.text(2));
      if (type == null) {
        throw unsupported("has the column '" + column.text(1) + "' of type " + column.text(2));
      }
      fields.add(new Field(column.text(1), type));
    }
    return fields;
  }

  LakegraphException unsupported(String predicate) {
    return new LakegraphException(
        ErrorCode.UNSUPPORTED, this + " " + predicate + ", which is not supported");
  }

  @Override
  public String toString() {
    return "the Hive table " + database + "." + name;
  }
}
