package io.lakegraph.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.connector.TableDefinition;
import io.lakegraph.connector.TableSource;
import io.lakegraph.connectors.text.SkippedRows;
import io.lakegraph.connectors.text.TextSyntax;
import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files that a table's path named when the statement began. */
final class FileSource implements TableSource {
  private final String name;
  private final FileFormat format;
  private final List<DataFile> files;
  private final List<Field> stored;
  private final List<Field> partitionColumns;
  private final Set<String> required;
  private final AtomicReference<String> summary;

  private record Piece(FileFormat.Pieces pieces, int number, DataFile file) {}

  private FileSource(
      String name,
      FileFormat format,
      List<DataFile> files,
      List<Field> stored,
      List<Field> partitionColumns,
      Set<String> required,
      AtomicReference<String> summary) {
    this.name = name;
    this.format = format;
    this.files = files;
    this.stored = stored;
    this.partitionColumns = partitionColumns;
    this.required = required;
    this.summary = summary;
  }

  static FileSource open(TableDefinition table, FileFormat format, List<DataFile> files) {
    List<Field> declared = new ArrayList<>(table.columns());
    List<Field> partitionColumns = new ArrayList<>();
    for (String column : table.partitionColumns()) {
      int index = Field.indexOf(declared, column);
      partitionColumns.add(index < 0 ? new Field(column, Type.VARCHAR) : declared.remove(index));
    }
    List<Field> stored = format.columns(declared, files);
    if (stored.isEmpty()) {
      throw new LakegraphException(
          ErrorCode.SCHEMA_MISMATCH,
          "table '" + table.name() + "' has no data to take its columns from",
          "List the columns in CREATE TABLE.");
    }
    if (table.columns().isEmpty() && partitionColumns.isEmpty()) {
      for (String column : files.get(0).partition().keySet()) {
        if (Field.indexOf(stored, column) < 0) {
          partitionColumns.add(new Field(column, Type.VARCHAR));
        }
      }
    }
    return new FileSource(
        table.name(), format, files, stored, partitionColumns, Set.of(), new AtomicReference<>(""));
  }

  @Override
  public TableSource requiring(Set<String> idColumns) {
    return new FileSource(name, format, files, stored, partitionColumns, idColumns, summary);
  }

  @Override
  public List<Field> columns() {
    return Stream.concat(stored.stream(), partitionColumns.stream()).toList();
  }

  @Override
  public String version() {
    return UUID.nameUUIDFromBytes(
            files.stream().map(DataFile::version).collect(Collectors.joining("\n")).getBytes(UTF_8))
        .toString();
  }

  @Override
  public double estimatedRows() {
    return format.estimatedRows(files, stored.size());
  }

  @Override
  public String scanSummary() {
    return requireNonNull(summary.get());
  }

  @Override
  public Flow scan(List<String> names, List<ColumnFilter> filters, Job job) {
    List<Field> all = columns();
    List<Field> output = names.stream().map(column -> all.get(Field.indexOf(all, column))).toList();
    List<Field> wanted = output.stream().filter(stored::contains).distinct().toList();
    TextSyntax.Request request = new TextSyntax.Request(stored, wanted, required);
    List<DataFile> kept = files.stream().filter(file -> canMatch(file, filters)).toList();
    return consumers -> {
      SkippedRows skipped = new SkippedRows();
      FileFormat.Pieces[] opened = new FileFormat.Pieces[kept.size()];
      job.parallel(
          opened.length,
          (i, worker) ->
              opened[i] = format.open(kept.get(i), request, filters, job.batchRows(), skipped));
      List<Piece> pieces = new ArrayList<>();
      for (int i = 0; i < opened.length; i++) {
        for (int number = 0; number < opened[i].count(); number++) {
          pieces.add(new Piece(opened[i], number, kept.get(i)));
        }
      }
      try {
        job.morsels(
                "reading " + name,
                pieces.size(),
                (morsel, worker, out) -> read(pieces.get(morsel), wanted, output, out))
            .run(consumers);
      } finally {
        Arrays.stream(opened).forEach(FileFormat.Pieces::close);
      }
      report(kept.size(), skipped.summary());
    };
  }

  private boolean canMatch(DataFile file, List<ColumnFilter> filters) {
    for (ColumnFilter filter : filters) {
      int index = Field.indexOf(partitionColumns, filter.column());
      if (index >= 0
          && !Partitions.admits(filter, Partitions.value(file, partitionColumns.get(index)))) {
        return false;
      }
    }
    return true;
  }

  private static boolean read(
      Piece piece, List<Field> wanted, List<Field> output, BatchConsumer out) {
    if (wanted.equals(output)) {
      return piece.pieces().read(piece.number(), out);
    }
    return piece
        .pieces()
        .read(
            piece.number(),
            batch -> {
              Vector[] vectors = new Vector[output.size()];
              for (int i = 0; i < vectors.length; i++) {
                Field column = output.get(i);
                int index = wanted.indexOf(column);
                vectors[i] =
                    index >= 0
                        ? batch.column(index)
                        : Vector.constant(
                            column.type(), Partitions.value(piece.file(), column), batch.size());
              }
              return out.accept(new Batch(batch.size(), vectors));
            });
  }

  private void report(int filesRead, String skipped) {
    summary.set(
        filesRead + " of " + files.size() + " files" + (skipped.isEmpty() ? "" : "; " + skipped));
    if (!skipped.isEmpty()) {
      System.getLogger("lakegraph")
          .log(System.Logger.Level.WARNING, "table '" + name + "': " + skipped);
    }
  }
}
