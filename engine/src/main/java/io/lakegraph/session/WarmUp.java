package io.lakegraph.session;

import io.lakegraph.catalog.Connectors;
import io.lakegraph.catalog.Definition;
import io.lakegraph.connector.Options;
import io.lakegraph.connector.TableDefinition;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.sql.Statement;
import io.lakegraph.store.Warehouse;
import java.util.List;

/** Loads the libraries that a script needs while its first statements run. */
final class WarmUp {
  private WarmUp() {}

  static void start(List<Statement> script, Options settings) {
    if (script.stream().anyMatch(WarmUp::createsStoredGraph)
        || script.stream().anyMatch(Statement.RefreshGraph.class::isInstance)
        || (script.stream().anyMatch(Statement.UseGraph.class::isInstance)
            && script.stream().noneMatch(Statement.CreateGraph.class::isInstance))) {
      Warehouse.warmUp();
    }
    Thread thread = new Thread(() -> load(script, settings), "lakegraph-warm-up");
    thread.setDaemon(true);
    thread.start();
  }

  private static boolean createsStoredGraph(Statement statement) {
    return statement instanceof Statement.CreateGraph create
        && !create.temporary()
        && create.options().stream().noneMatch(option -> option.value().equalsIgnoreCase("memory"));
  }

  private static void load(List<Statement> script, Options settings) {
    try {
      for (Statement statement : script) {
        if (statement instanceof Statement.CreateTable create) {
          TableDefinition table = Definition.ExternalTable.of(create, settings).table();
          Connectors.of(table).warmUp(table);
        }
      }
    } catch (LakegraphException e) {
      // The statement reports this itself when its turn comes.
    }
  }
}
