package io.lakegraph.connectors.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriteStore;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;

/**
 * Hudi's five meta columns in one row group, encoded a page at a time. Three are constant and two
 * never repeat, so a general writer's hashing and comparing of each value is wasted on them.
 */
@SuppressWarnings({"deprecation", "ByteBufferBackingArray"}) // Version 1 pages, in whole arrays.
final class MetaColumnPages {
  private static final int PAGE_ROWS = 20_000;

  private final MessageType schema;
  private final PageWriteStore pages;
  private final Map<String, Binary> constants = new HashMap<>();
  private final byte[] sequence;
  private final int sequencePrefix;
  private final Texts sequences = new Texts();
  private final Texts keys = new Texts();
  private int rows;

  /**
   * The constants are by column. A row's sequence number is the prefix and its place in the file.
   */
  MetaColumnPages(
      MessageType schema, PageWriteStore pages, Map<String, String> values, String prefix)
      throws IOException {
    this.schema = schema;
    this.pages = pages;
    byte[] prefixBytes = prefix.getBytes(UTF_8);
    this.sequencePrefix = prefixBytes.length;
    this.sequence =
        Arrays.copyOf(prefixBytes, sequencePrefix + String.valueOf(Long.MAX_VALUE).length());
    for (Map.Entry<String, String> constant : values.entrySet()) {
      byte[] value = constant.getValue().getBytes(UTF_8);
      constants.put(constant.getKey(), Binary.fromConstantByteArray(value));
      BytesInput entry =
          BytesInput.concat(BytesInput.fromInt(value.length), BytesInput.from(value));
      pages
          .getPageWriter(column(constant.getKey()))
          .writeDictionaryPage(new DictionaryPage(entry, 1, Encoding.PLAIN_DICTIONARY));
    }
  }

  void add(String key, long rowInFile) throws IOException {
    byte[] keyBytes = key.getBytes(UTF_8);
    keys.add(keyBytes, keyBytes.length);
    String digits = Long.toString(rowInFile);
    for (int i = 0; i < digits.length(); i++) {
      sequence[sequencePrefix + i] = (byte) digits.charAt(i);
    }
    sequences.add(sequence, sequencePrefix + digits.length());
    if (++rows == PAGE_ROWS) {
      endPage();
    }
  }

  long bufferedBytes() {
    long bytes = keys.plain.position() + (long) sequences.plain.position();
    for (String name : HoodieRecord.HOODIE_META_COLUMNS) {
      bytes += pages.getPageWriter(column(name)).getMemSize();
    }
    return bytes;
  }

  void endPage() throws IOException {
    if (rows == 0) {
      return;
    }
    for (Map.Entry<String, Binary> constant : constants.entrySet()) {
      BytesInput codes = BytesInput.concat(BytesInput.from(new byte[] {1}), run(0));
      Binary value = constant.getValue();
      write(constant.getKey(), Encoding.PLAIN_DICTIONARY, codes, value, value);
    }
    write(HoodieRecord.COMMIT_SEQNO_METADATA_FIELD, sequences);
    write(HoodieRecord.RECORD_KEY_METADATA_FIELD, keys);
    rows = 0;
  }

  private void write(String name, Texts texts) throws IOException {
    BytesInput values = BytesInput.from(texts.plain.array(), 0, texts.plain.position());
    write(name, Encoding.PLAIN, values, texts.at(texts.least), texts.at(texts.greatest));
    texts.plain.clear();
  }

  private void write(
      String name, Encoding encoding, BytesInput values, Binary least, Binary greatest)
      throws IOException {
    ColumnDescriptor column = column(name);
    Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
    statistics.updateStats(least);
    statistics.updateStats(greatest);
    BytesInput defined = run(1);
    BytesInput page = BytesInput.concat(BytesInput.fromInt((int) defined.size()), defined, values);
    pages
        .getPageWriter(column)
        .writePage(page, rows, rows, statistics, Encoding.RLE, Encoding.RLE, encoding);
  }

  /** One bit for each of the page's rows, all the same, in Parquet's run-length encoding. */
  private BytesInput run(int bit) throws IOException {
    ByteArrayOutputStream run = new ByteArrayOutputStream();
    BytesUtils.writeUnsignedVarInt(rows << 1, run);
    run.write(bit);
    return BytesInput.from(run.toByteArray());
  }

  private ColumnDescriptor column(String name) {
    return schema.getColumnDescription(new String[] {name});
  }

  /** A page's values, each after its length, and where the least and the greatest are. */
  private static final class Texts {
    private ByteBuffer plain = ByteBuffer.allocate(0);
    private int least;
    private int greatest;

    void add(byte[] value, int length) {
      int start = plain.position();
      if (plain.remaining() < Integer.BYTES + length) {
        int size = Math.multiplyExact(start + Integer.BYTES + length, 2);
        plain = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN).put(plain.flip());
      }
      plain.putInt(length).put(value, 0, length);
      if (start == 0) {
        least = 0;
        greatest = 0;
      } else if (compare(value, length, greatest) > 0) {
        greatest = start;
      } else if (compare(value, length, least) < 0) {
        least = start;
      }
    }

    private int compare(byte[] value, int length, int other) {
      int from = other + Integer.BYTES;
      return Arrays.compareUnsigned(
          value, 0, length, plain.array(), from, from + plain.getInt(other));
    }

    Binary at(int start) {
      return Binary.fromReusedByteArray(plain.array(), start + Integer.BYTES, plain.getInt(start))
          .copy();
    }
  }
}
