package io.lakegraph.connectors.hive;

import io.lakegraph.connector.Options;
import io.lakegraph.connectors.file.FileConnector;
import io.lakegraph.connectors.file.FileFormat;
import io.lakegraph.connectors.file.FileScan;
import io.lakegraph.connectors.file.TextFormat;
import io.lakegraph.connectors.text.HiveSyntax;
import io.lakegraph.connectors.text.TextFile;
import java.util.List;
import java.util.Map;

/** The ways of storing a Hive table that can be read, each by its SerDe and its input format. */
enum StorageFormat {
  TEXT(
      "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
      "org.apache.hadoop.mapred.TextInputFormat"),
  PARQUET(
      "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
      "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat"),
  ORC(
      "org.apache.hadoop.hive.ql.io.orc.OrcSerde",
      "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat");

  private static final String HINT =
      "Text of LazySimpleSerDe, Parquet, ORC and Hudi tables can be read.";
  private static final List<String> OTHER_CODECS =
      List.of(".bz2", ".deflate", ".lz4", ".lzo", ".lzo_deflate", ".snappy", ".zst");

  private final String serde;
  private final String inputFormat;

  StorageFormat(String serde, String inputFormat) {
    this.serde = serde;
    this.inputFormat = inputFormat;
  }

  static StorageFormat of(HiveTable table, Storage storage) {
    for (StorageFormat format : values()) {
      if (format.serde.equals(storage.serde())) {
        if (!format.inputFormat.equals(storage.inputFormat())) {
          throw table.unsupported("has the input format " + storage.inputFormat()).withHint(HINT);
        }
        return format;
      }
    }
    throw table.unsupported("has the SerDe " + storage.serde()).withHint(HINT);
  }

  /** Opens the files of the table, or of one of its partitions. */
  FileScan.Opener opener(HiveTable table, Storage storage, Options options) {
    return this == TEXT
        ? text(table, storage.properties(), options)
        : new ColumnarFiles(this == ORC, storage.properties(), options);
  }

  private static FileScan.Opener text(HiveTable table, Options properties, Options options) {
    if (properties.getLong("skip.footer.line.count", 0) != 0) {
      throw table.unsupported("has skip.footer.line.count");
    }
    if (!List.of("\n", "10").contains(properties.get("line.delim", "\n"))
        || properties.find("textinputformat.record.delimiter") != null) {
      throw table.unsupported("has a line delimiter of its own");
    }
    FileFormat format =
        TextFormat.of(
            new HiveSyntax(properties),
            new Options(
                Map.of(
                    TextFile.ENCODING_OPTION, properties.get("serialization.encoding", "UTF-8"),
                    TextFile.SKIP_LINES_OPTION, properties.get("skip.header.line.count", "0"),
                    FileConnector.IGNORE_EXCEPTION,
                        options.get(FileConnector.IGNORE_EXCEPTION, "false"))));
    return (file, request, filters, batchRows, skipped) -> {
      if (OTHER_CODECS.stream().anyMatch(file.location().name()::endsWith)) {
        throw table.unsupported("has text in a compression other than gzip, in " + file.location());
      }
      return format.open(file, request, filters, batchRows, skipped);
    };
  }
}
