package io.lakegraph.connectors.hudi;

import it.unimi.dsi.fastutil.longs.LongIterator;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.avro.HoodieAvroWriteSupport;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.bloom.BloomFilterFactory;
import org.apache.hudi.common.config.HoodieStorageConfig;
import org.apache.hudi.common.engine.TaskContextSupplier;
import org.apache.hudi.common.model.DefaultHoodieRecordPayload;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.io.BaseCreateHandle;
import org.apache.hudi.io.storage.HoodieFileWriterFactory;
import org.apache.hudi.table.HoodieTable;
import org.apache.parquet.avro.HoodieAvroParquetSchemaConverter;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopOutputFile;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;

/**
 * The first base file of a file group. Hudi names it, marks it and reports it to the commit, and
 * converts the table's own columns; the meta columns, which are most of its work, go by the page.
 */
final class NewParquetFile<T, I, K, O> extends BaseCreateHandle<T, I, K, O> {
  private static final int ROWS_BETWEEN_SIZE_CHECKS = 128;

  /** Options under which Hudi looks into each record, or writes with a class of the user's. */
  private static final List<String> SPECIAL_OPTIONS =
      List.of(
          DefaultHoodieRecordPayload.DELETE_KEY,
          "hoodie.record.merge.property." + DefaultHoodieRecordPayload.DELETE_KEY,
          "hoodie.write.track.event.time.watermark",
          "hoodie.allow.operation.metadata.field",
          HoodieStorageConfig.HOODIE_AVRO_WRITE_SUPPORT_CLASS.key(),
          HoodieStorageConfig.HOODIE_PARQUET_CONFIG_INJECTOR_CLASS.key());

  private final Configuration hadoop;
  private final MessageType schema;
  private final MessageType ownColumns;
  private final ParquetProperties properties;

  NewParquetFile(
      HoodieTable<T, I, K, O> table,
      String instant,
      String partition,
      String fileId,
      TaskContextSupplier task) {
    super(table.getConfig(), instant, table, partition, fileId, Option.empty(), task, false);
    hadoop = table.getStorageConf().unwrapAs(Configuration.class);
    HoodieAvroParquetSchemaConverter converter =
        HoodieAvroParquetSchemaConverter.getAvroSchemaConverter(hadoop);
    schema = converter.convert(writeSchemaWithMetaFields);
    ownColumns = converter.convert(writeSchema);
    properties =
        ParquetProperties.builder()
            .withPageSize(config.getParquetPageSize())
            .withDictionaryPageSize(config.getParquetPageSize())
            .withDictionaryEncoding(config.parquetDictionaryEnabled())
            .build();
  }

  static boolean suits(WriteTarget target, HoodieTable<?, ?, ?, ?> table) {
    return table.getBaseFileFormat() == HoodieFileFormat.PARQUET
        && table.getConfig().populateMetaFields()
        && table.getIndex().isImplicitWithStorage()
        && target.schema().getField(HoodieRecord.HOODIE_IS_DELETED_FIELD) == null
        && SPECIAL_OPTIONS.stream()
            .noneMatch(
                name ->
                    target.options().containsKey(name) || target.properties().containsKey(name));
  }

  /** Writes rows until they end or the file is full. */
  List<WriteStatus> fill(StagedRows rows, LongIterator next) throws IOException {
    createPartitionMetadataAndMarkerFile();
    HoodieAvroWriteSupport<Object> records =
        new HoodieAvroWriteSupport<>(ownColumns, writeSchema, bloomFilter(), config.getProps());
    Map<String, String> footer = new HashMap<>(records.init(hadoop).getExtraMetaData());
    footer.put("parquet.avro.schema", writeSchemaWithMetaFields.toString());
    footer.put("writer.model.name", records.getName());
    CodecFactory codecs = new CodecFactory(hadoop, config.getParquetPageSize());
    try (ParquetFileWriter file =
        new ParquetFileWriter(
            HadoopOutputFile.fromPath(new Path(path.toUri()), hadoop),
            schema,
            ParquetFileWriter.Mode.CREATE,
            config.getParquetBlockSize(),
            0,
            null,
            properties)) {
      file.start();
      do {
        writeRowGroup(file, codecs, records, rows, next);
        // A file that is nearly full would go on with ever smaller row groups.
      } while (next.hasNext()
          && config.getParquetMaxFileSize() - file.getPos() > config.getParquetBlockSize() / 2);
      footer.putAll(records.finalizeWrite().getExtraMetaData());
      file.end(footer);
    } finally {
      codecs.release();
    }
    insertRecordsWritten = recordsWritten;
    writeStatus.setTotalRecords(recordsWritten);
    return close();
  }

  private void writeRowGroup(
      ParquetFileWriter file,
      CodecFactory codecs,
      HoodieAvroWriteSupport<Object> records,
      StagedRows rows,
      LongIterator next)
      throws IOException {
    long room =
        Math.min(config.getParquetBlockSize(), config.getParquetMaxFileSize() - file.getPos());
    String codec = config.getParquetCompressionCodec();
    try (ColumnChunkPageWriteStore pages =
            new ColumnChunkPageWriteStore(
                codecs.getCompressor(CompressionCodecName.fromConf(codec.isEmpty() ? null : codec)),
                schema,
                properties.getAllocator(),
                properties.getColumnIndexTruncateLength());
        ColumnWriteStore columns = properties.newColumnWriteStore(ownColumns, pages)) {
      RecordConsumer consumer =
          new ColumnIOFactory().getColumnIO(ownColumns).getRecordWriter(columns);
      records.prepareForWrite(consumer);
      MetaColumnPages meta = metaColumns(pages);
      long first = recordsWritten;
      do {
        for (int i = 0; i < ROWS_BETWEEN_SIZE_CHECKS && next.hasNext(); i++) {
          long row = next.nextLong();
          String key = rows.key(row, instantTime);
          records.write(rows.values(row));
          records.add(key);
          meta.add(key, recordsWritten++);
        }
      } while (next.hasNext() && columns.getBufferedSize() + meta.bufferedBytes() < room);
      consumer.flush();
      columns.flush();
      meta.endPage();
      file.startBlock(recordsWritten - first);
      pages.flushToFileWriter(file);
      file.endBlock();
    }
  }

  private MetaColumnPages metaColumns(ColumnChunkPageWriteStore pages) throws IOException {
    return new MetaColumnPages(
        schema,
        pages,
        Map.of(
            HoodieRecord.COMMIT_TIME_METADATA_FIELD, instantTime,
            HoodieRecord.PARTITION_PATH_METADATA_FIELD, partitionPath,
            HoodieRecord.FILENAME_METADATA_FIELD, path.getName()),
        instantTime + "_" + getPartitionId() + "_");
  }

  private Option<BloomFilter> bloomFilter() {
    if (!HoodieFileWriterFactory.enableBloomFilter(true, config)) {
      return Option.empty();
    }
    return Option.of(
        BloomFilterFactory.createBloomFilter(
            config.getBloomFilterNumEntries(),
            config.getBloomFilterFPP(),
            config.getDynamicBloomFilterMaxNumEntries(),
            config.getBloomFilterType()));
  }
}
