package io.lakegraph.connectors.file;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.connector.Options;
import io.lakegraph.connectors.parquet.ParquetFile;
import io.lakegraph.connectors.text.SkippedRows;
import io.lakegraph.connectors.text.TextSyntax;
import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Cast;
import io.lakegraph.expr.Casts;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Parquet. Each file's columns are matched by name and converted, so files may differ. */
final class ParquetFormat implements FileFormat {
  private final String compression;

  private ParquetFormat(String compression) {
    this.compression = compression;
  }

  static FileFormat of(Options options) {
    return new ParquetFormat(
        options.getChoice(
            FileConnector.COMPRESSION, "snappy", List.of("snappy", "zstd", "gzip", "none")));
  }

  private static ParquetFile footer(DataFile file) {
    return ParquetFile.open(file.location(), file.size());
  }

  @Override
  public List<Field> columns(List<Field> declared, List<DataFile> files) {
    return declared.isEmpty() && !files.isEmpty() ? footer(files.get(0)).columns() : declared;
  }

  @Override
  public double estimatedRows(List<DataFile> files, int columnCount) {
    if (files.isEmpty()) {
      return 0;
    }
    DataFile largest = Collections.max(files, Comparator.comparingLong(DataFile::size));
    double bytes = files.stream().mapToLong(DataFile::size).sum();
    return footer(largest).rowCount() * bytes / largest.size();
  }

  @Override
  public FileScan.Pieces open(
      DataFile file,
      TextSyntax.Request request,
      List<ColumnFilter> filters,
      int batchRows,
      SkippedRows skipped) {
    ParquetFile parquet = footer(file);
    List<ColumnFilter> usable = new ArrayList<>();
    for (Field column : request.stored()) {
      Field found = match(column, parquet, file);
      for (ColumnFilter filter : filters) {
        if (filter.column().equalsIgnoreCase(column.name())
            && sameValues(found.type(), column.type())) {
          usable.add(new ColumnFilter(found.name(), filter.test(), filter.values()));
        }
      }
    }
    List<String> names =
        request.wanted().stream().map(column -> match(column, parquet, file).name()).toList();
    List<ParquetFile.Split> splits = parquet.splits(usable);
    return FileScan.Pieces.of(
        splits,
        (split, out) ->
            parquet.read(
                split,
                names,
                batchRows,
                batch -> out.accept(convert(batch, request.wanted(), file))));
  }

  private static boolean sameValues(Type first, Type second) {
    return first.equals(second) || (first.isInteger() && second.isInteger());
  }

  private static Field match(Field column, ParquetFile parquet, DataFile file) {
    int index = Field.indexOf(parquet.columns(), column.name());
    if (index < 0) {
      throw LakegraphException.unknown("column", column.name(), Field.names(parquet.columns()))
          .in(file.location().toString());
    }
    Field found = parquet.columns().get(index);
    if (!Casts.isConvertible(found.type(), column.type())) {
      throw new LakegraphException(
          ErrorCode.TYPE_MISMATCH,
          file.location()
              + ": column '"
              + found.name()
              + "' is "
              + found.type()
              + ", not "
              + column.type(),
          "Declare it as " + found.type() + ".");
    }
    return found;
  }

  private static Batch convert(Batch batch, List<Field> columns, DataFile file) {
    Vector[] vectors = new Vector[columns.size()];
    for (int i = 0; i < vectors.length; i++) {
      Field column = columns.get(i);
      try {
        vectors[i] = Casts.convert(batch.column(i), column.type(), Cast.Mode.ASSIGN, column.name());
      } catch (LakegraphException e) {
        throw e.in(file.location().toString());
      }
    }
    return new Batch(batch.size(), vectors);
  }

  @Override
  public String extension() {
    return ".parquet";
  }

  @Override
  public PartWriter writer(List<Field> columns, OutputStream out) throws IOException {
    return new ParquetPartWriter(columns, compression, out);
  }
}
