package io.lakegraph.connectors.file;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** Writes one Parquet file with parquet-java. */
final class ParquetPartWriter implements FileFormat.PartWriter {
  /** A row group is what one thread reads, so several to a file let all cores share it. */
  private static final int ROW_GROUP_ROWS = 1 << 19;

  private final ParquetWriter<ParquetRecords.Row> writer;

  ParquetPartWriter(List<Field> columns, String compression, OutputStream out) throws IOException {
    writer =
        new Builder(new StreamFile(out), new ParquetRecords(columns))
            .withConf(new PlainParquetConfiguration())
            .withCompressionCodec(
                CompressionCodecName.fromConf(compression.equals("none") ? null : compression))
            .withRowGroupRowCountLimit(ROW_GROUP_ROWS)
            .build();
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int row = 0; row < batch.size(); row++) {
      writer.write(new ParquetRecords.Row(batch, row));
    }
  }

  @Override
  public void finish() throws IOException {
    writer.close();
  }

  private static final class Builder extends ParquetWriter.Builder<ParquetRecords.Row, Builder> {
    private final ParquetRecords records;

    Builder(OutputFile file, ParquetRecords records) {
      super(file);
      this.records = records;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    protected WriteSupport<ParquetRecords.Row> getWriteSupport(Configuration unused) {
      return records;
    }

    @Override
    protected WriteSupport<ParquetRecords.Row> getWriteSupport(ParquetConfiguration unused) {
      return records;
    }
  }

  /** A stream that is open already, as the file that Parquet wants to create. */
  private static final class StreamFile extends PositionOutputStream implements OutputFile {
    private final OutputStream out;
    private long position;

    StreamFile(OutputStream out) {
      this.out = new BufferedOutputStream(out, 1 << 16);
    }

    @Override
    public PositionOutputStream create(long blockSizeHint) {
      return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
      return this;
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
      out.write(bytes, start, length);
      position += length;
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
