package io.lakegraph.connectors.hive;

import static java.util.Objects.requireNonNull;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.connector.Fingerprint;
import io.lakegraph.connector.Options;
import io.lakegraph.connector.TableDefinition;
import io.lakegraph.connector.TableSource;
import io.lakegraph.connectors.file.DataFile;
import io.lakegraph.connectors.file.FileListing;
import io.lakegraph.connectors.file.FileScan;
import io.lakegraph.connectors.file.Partitions;
import io.lakegraph.connectors.hadoop.HadoopSettings;
import io.lakegraph.connectors.hadoop.Location;
import io.lakegraph.data.Field;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A table that is the files in its folders. Partitions are pruned by their names, so only those
 * that are read are fetched and listed, and each just once for a statement.
 */
final class HiveSource implements TableSource {
  private static final int TYPICAL_CELL_BYTES = 8;

  /** The name of the only partition of a table that has no partition columns. */
  private static final String WHOLE = "";

  private final Metastore metastore;
  private final HiveTable table;
  private final Options options;
  private final HadoopSettings settings;
  private final FileScan scan;
  private final List<String> partitions;
  private final Map<String, List<DataFile>> listed = new HashMap<>();
  private final Map<DataFile, FileScan.Opener> openers = new ConcurrentHashMap<>();
  private final Map<List<Object>, FileScan.Opener> sharedOpeners = new ConcurrentHashMap<>();
  private volatile String summary = "";

  HiveSource(Metastore metastore, HiveTable table, TableDefinition definition) {
    table.checkPlain();
    this.metastore = metastore;
    this.table = table;
    this.options = definition.options();
    this.settings = HadoopSettings.of(options);
    this.scan =
        new FileScan(
            definition.name(),
            (file, request, filters, batchRows, skipped) ->
                requireNonNull(openers.get(file)).open(file, request, filters, batchRows, skipped),
            table.fields(table.storage().columns()),
            table.fields(table.partitionKeys()),
            Set.of());
    this.partitions =
        table.partitionKeys().isEmpty() ? List.of(WHOLE) : metastore.partitionNames(table);
  }

  @Override
  public List<Field> columns() {
    return Stream.concat(scan.stored().stream(), scan.partitionColumns().stream()).toList();
  }

  /** ALTER TABLE changes the rows without touching a file, so the definition counts too. */
  @Override
  public String version() {
    return DataFile.version(files(partitions, Job.withDefaults()))
        + Fingerprint.of(columns() + " " + partitions + " " + table.storage().properties().asMap());
  }

  @Override
  public double estimatedRows() {
    if (partitions.isEmpty()) {
      return 0;
    }
    List<String> last = List.of(partitions.get(partitions.size() - 1));
    String stated = table.properties().get("numRows", "");
    if (stated.matches("[1-9]\\d*")) {
      return Double.parseDouble(stated);
    }
    try {
      double bytes = files(last, Job.withDefaults()).stream().mapToLong(DataFile::size).sum();
      return partitions.size()
          * Math.max(1, bytes / TYPICAL_CELL_BYTES / Math.max(1, scan.stored().size()));
    } catch (LakegraphException e) {
      // The statement may not read that partition at all, and reports the fault if it does.
      return partitions.size();
    }
  }

  @Override
  public String scanSummary() {
    return summary;
  }

  @Override
  public Flow scan(List<String> names, List<ColumnFilter> filters, Job job) {
    List<String> kept =
        partitions.stream()
            .filter(name -> scan.admits(Partitions.parse(name), table, filters))
            .toList();
    return consumers -> {
      List<DataFile> files = files(kept, job);
      String skipped = scan.run(files, names, filters, job, consumers);
      summary =
          (table.partitionKeys().isEmpty()
                  ? ""
                  : kept.size() + " of " + partitions.size() + " partitions, ")
              + files.size()
              + " files"
              + skipped;
    };
  }

  private synchronized List<DataFile> files(List<String> names, Job job) {
    List<String> missing = names.stream().filter(name -> !listed.containsKey(name)).toList();
    Map<List<String>, Storage> storages =
        table.partitionKeys().isEmpty()
            ? Map.of(List.of(), table.storage())
            : metastore.partitions(table, missing, job);
    Map<String, List<DataFile>> found = new ConcurrentHashMap<>();
    job.parallel(
        missing.size(), (i, worker) -> found.put(missing.get(i), list(missing.get(i), storages)));
    listed.putAll(found);
    return names.stream().flatMap(name -> requireNonNull(listed.get(name)).stream()).toList();
  }

  private List<DataFile> list(String name, Map<List<String>, Storage> storages) {
    Map<String, String> partition = Partitions.parse(name);
    Storage storage = storages.get(partition.values().stream().map(Partitions::unescape).toList());
    if (storage == null) {
      throw new LakegraphException(
          ErrorCode.IO_ERROR,
          "the partition " + name + " of " + table + " was dropped while the table was read",
          "Run the statement again.");
    }
    StorageFormat format = StorageFormat.of(table, storage);
    FileScan.Opener opener =
        sharedOpeners.computeIfAbsent(
            List.of(format, storage.properties().asMap()),
            same -> format.opener(table, storage, options));
    List<DataFile> files = new ArrayList<>();
    for (DataFile file : FileListing.under(folder(name, storage))) {
      // Hive leaves an empty file for a bucket that has no rows.
      if (file.size() > 0 || format == StorageFormat.PARQUET) {
        files.add(new DataFile(file.location(), file.size(), file.modifiedMillis(), partition));
      }
    }
    files.forEach(file -> openers.put(file, opener));
    return files;
  }

  private Location.Status folder(String name, Storage storage) {
    try {
      return Location.of(storage.location(), settings).require();
    } catch (LakegraphException e) {
      LakegraphException named =
          e.in(name.equals(WHOLE) ? table.toString() : table + ", partition " + name);
      throw e.code() == ErrorCode.PATH_NOT_FOUND
          ? named.withHint("Restore the folder, or drop it from the metastore.")
          : named;
    }
  }
}
