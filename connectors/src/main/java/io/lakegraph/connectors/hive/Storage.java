package io.lakegraph.connectors.hive;

import io.lakegraph.connector.Options;
import io.lakegraph.connectors.hive.Thrift.Struct;
import java.util.List;
import java.util.Map;

/**
 * Where the files of a table or a partition are, and how they are written.
 *
 * @param properties the table's, over those of the SerDe, as Hive combines them
 */
record Storage(
    String location, String inputFormat, String serde, Options properties, List<Struct> columns) {
  static Storage of(Struct descriptor, Map<String, String> tableProperties) {
    Struct serde = descriptor.struct(7);
    return new Storage(
        descriptor.text(2),
        descriptor.text(3),
        serde.text(2),
        new Options(serde.texts(3)).overriddenBy(tableProperties),
        descriptor.list(1, Struct.class));
  }
}
