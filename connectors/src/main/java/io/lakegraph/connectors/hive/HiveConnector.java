package io.lakegraph.connectors.hive;

import io.lakegraph.connector.Connector;
import io.lakegraph.connector.Options;
import io.lakegraph.connector.TableDefinition;
import io.lakegraph.connector.TableSource;
import io.lakegraph.connectors.file.FileConnector;
import io.lakegraph.connectors.hadoop.StorageOptions;
import io.lakegraph.connectors.hudi.HudiConnector;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tables that a Hive metastore describes: {@code type = 'hive'}. Hudi's go to their connector. */
public final class HiveConnector implements Connector {
  static final String URIS = "geaflow.dsl.hive.metastore.uris";
  private static final String DATABASE = "geaflow.dsl.hive.database.name";
  private static final String TABLE = "geaflow.dsl.hive.table.name";

  /** Accepted for GeaFlow's scripts. Files are divided among threads without it. */
  private static final String SPLITS = "geaflow.dsl.hive.splits.per.partition";

  @Override
  public String type() {
    return "hive";
  }

  @Override
  public Set<String> optionNames() {
    return StorageOptions.namesWith(URIS, DATABASE, TABLE, SPLITS, FileConnector.IGNORE_EXCEPTION);
  }

  @Override
  public Map<String, String> tableIn(TableDefinition catalog, String database, String table) {
    return Map.of(URIS, catalog.options().require(URIS), DATABASE, database, TABLE, table);
  }

  @Override
  public List<String> databases(TableDefinition catalog) {
    return new Metastore(catalog.options()).databases();
  }

  @Override
  public List<String> tables(TableDefinition catalog, String database) {
    return new Metastore(catalog.options()).tables(database);
  }

  @Override
  public TableSource source(TableDefinition table) {
    HiveTable found = find(table);
    return found.isHudi()
        ? new HudiConnector().source(asHudi(table, found))
        : new HiveSource(new Metastore(table.options()), found, table);
  }

  @Override
  public @Nullable String version(TableDefinition table) {
    HiveTable found = find(table);
    return found.isHudi()
        ? new HudiConnector().version(asHudi(table, found))
        : new HiveSource(new Metastore(table.options()), found, table).version();
  }

  @Override
  public TableSource sourceAsOf(TableDefinition table, String instantOrTimestamp) {
    return new HudiConnector().sourceAsOf(asHudi(table, find(table)), instantOrTimestamp);
  }

  @Override
  public TableSource changes(TableDefinition table, String from, @Nullable String to) {
    return new HudiConnector().changes(asHudi(table, find(table)), from, to);
  }

  private static HiveTable find(TableDefinition table) {
    Options options = table.options();
    return new Metastore(options)
        .table(options.require(DATABASE).toLowerCase(Locale.ROOT), options.require(TABLE));
  }

  private static TableDefinition asHudi(TableDefinition table, HiveTable found) {
    if (!found.isHudi()) {
      throw new LakegraphException(
          ErrorCode.UNSUPPORTED, found + " has no history, as it is not a Hudi table");
    }
    return table.withOptions(Map.of(HudiConnector.PATH, found.hudiPath()));
  }
}
