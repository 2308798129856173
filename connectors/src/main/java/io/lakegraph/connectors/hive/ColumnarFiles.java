package io.lakegraph.connectors.hive;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.connector.Options;
import io.lakegraph.connectors.file.DataFile;
import io.lakegraph.connectors.file.FileScan;
import io.lakegraph.connectors.hadoop.HadoopSettings;
import io.lakegraph.connectors.hudi.BaseFile;
import io.lakegraph.connectors.hudi.Promotion;
import io.lakegraph.connectors.parquet.ParquetFile;
import io.lakegraph.connectors.text.SkippedRows;
import io.lakegraph.connectors.text.TextSyntax;
import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.data.Vector;
import io.lakegraph.error.LakegraphException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Parquet and ORC files as Hive reads them. A file may be older than the table's schema: a column
 * that it lacks is NULL, and one of another type is converted.
 */
final class ColumnarFiles implements FileScan.Opener {
  private final boolean isOrc;
  private final boolean byPosition;
  private final Options options;
  private @Nullable Configuration configuration;

  ColumnarFiles(boolean isOrc, Options properties, Options options) {
    this.isOrc = isOrc;
    this.byPosition =
        properties.getBoolean(
            isOrc ? "orc.force.positional.evolution" : "parquet.column.index.access", false);
    this.options = options;
  }

  @Override
  public FileScan.Pieces open(
      DataFile file,
      TextSyntax.Request request,
      List<ColumnFilter> filters,
      int batchRows,
      SkippedRows skipped) {
    BaseFile opened =
        isOrc
            ? BaseFile.orc(file.location(), configuration())
            : new BaseFile.Parquet(ParquetFile.open(file.location(), file.size()));
    Map<Field, Field> inFile = match(request.stored(), opened.columns());
    List<String> names =
        request.wanted().stream()
            .map(inFile::get)
            .filter(Objects::nonNull)
            .map(Field::name)
            .toList();
    List<ParquetFile.Split> splits = opened.splits(usable(filters, inFile));
    return FileScan.Pieces.of(
        splits,
        (split, out) ->
            opened.read(
                split,
                names,
                batchRows,
                batch -> out.accept(complete(batch, request.wanted(), inFile, file))));
  }

  private synchronized Configuration configuration() {
    if (configuration == null) {
      configuration = HadoopSettings.configuration(options);
    }
    return configuration;
  }

  /** Hive 1 wrote ORC columns as _col0, _col1 and so on, whatever their names. */
  private Map<Field, Field> match(List<Field> ofTable, List<Field> ofFile) {
    boolean positional =
        byPosition
            || (isOrc && ofFile.stream().allMatch(column -> column.name().matches("_col\\d+")));
    Map<Field, Field> matches = new HashMap<>();
    for (int i = 0; i < ofTable.size(); i++) {
      int position = positional ? i : Field.indexOf(ofFile, ofTable.get(i).name());
      if (position >= 0 && position < ofFile.size()) {
        matches.put(ofTable.get(i), ofFile.get(position));
      }
    }
    return matches;
  }

  private static List<ColumnFilter> usable(List<ColumnFilter> filters, Map<Field, Field> inFile) {
    List<ColumnFilter> usable = new ArrayList<>();
    inFile.forEach(
        (column, found) -> {
          for (ColumnFilter filter : filters) {
            if (filter.column().equals(column.name()) && found.type().equals(column.type())) {
              usable.add(new ColumnFilter(found.name(), filter.test(), filter.values()));
            }
          }
        });
    return usable;
  }

  private static Batch complete(
      Batch batch, List<Field> wanted, Map<Field, Field> inFile, DataFile file) {
    Vector[] vectors = new Vector[wanted.size()];
    int next = 0;
    for (int i = 0; i < vectors.length; i++) {
      Field column = wanted.get(i);
      try {
        vectors[i] =
            inFile.containsKey(column)
                ? Promotion.apply(batch.column(next++), column.type())
                : Vector.constant(column.type(), null, batch.size());
      } catch (LakegraphException e) {
        throw e.in(file.location() + ", column '" + column.name() + "'");
      }
    }
    return new Batch(batch.size(), vectors);
  }
}
