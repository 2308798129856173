package io.lakegraph.connectors.hudi;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.connectors.hadoop.Location;
import io.lakegraph.connectors.parquet.ParquetFile;
import io.lakegraph.data.Field;
import io.lakegraph.flow.BatchConsumer;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieBaseFile;

/** A base file in either columnar format. Any number of threads may read its splits at once. */
public interface BaseFile {
  List<Field> columns();

  /** Whether the column is labelled as a timestamp in microseconds. */
  boolean isInMicroseconds(String column);

  /** In row order, the pieces that may hold rows that meet the filters. */
  List<ParquetFile.Split> splits(List<ColumnFilter> filters);

  boolean read(ParquetFile.Split split, List<String> columns, int batchRows, BatchConsumer out);

  static BaseFile open(HudiTable table, HoodieBaseFile file) {
    Location location = table.storage().locate(file.getStoragePath());
    if (file.getFileName().endsWith(".orc")) {
      return orc(location, table.storage().getConf().unwrapAs(Configuration.class));
    }
    if (!file.getFileName().endsWith(".parquet")) {
      throw HudiTable.unsupported("base files in a format other than Parquet or ORC")
          .in(location.toString());
    }
    return new Parquet(ParquetFile.open(location, file.getFileSize()));
  }

  /** An ORC file that need not be part of a Hudi table. */
  static BaseFile orc(Location location, Configuration configuration) {
    return OrcFile.open(location, configuration);
  }

  /** The usual format. */
  record Parquet(ParquetFile file) implements BaseFile {
    @Override
    public List<Field> columns() {
      return file.columns();
    }

    @Override
    public boolean isInMicroseconds(String column) {
      return file.isInMicroseconds(column);
    }

    @Override
    public List<ParquetFile.Split> splits(List<ColumnFilter> filters) {
      return file.splits(filters);
    }

    @Override
    public boolean read(
        ParquetFile.Split split, List<String> columns, int batchRows, BatchConsumer out) {
      return file.read(split, columns, batchRows, out);
    }
  }
}
