package io.lakegraph.session;

import io.lakegraph.catalog.Declarations;
import io.lakegraph.catalog.Definition;
import io.lakegraph.catalog.GraphAlterations;
import io.lakegraph.catalog.GraphSchemas;
import io.lakegraph.catalog.Namespace;
import io.lakegraph.catalog.OptionNames;
import io.lakegraph.connector.Options;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.graph.GraphSchema;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.sql.Statement;
import java.util.List;

/** Creates, alters and drops graphs. */
final class GraphDefinitions {
  private static final int DEFAULT_SHARDS = 2;
  private static final int MAX_SHARDS = 1024;

  private GraphDefinitions() {}

  static void create(Run run, Statement.CreateGraph create) {
    String key = run.namespace().key(create.name());
    create.options().forEach(option -> OptionNames.checkGraphOption(option.key()));
    Options options =
        run.state().settings().options().overriddenBy(Declarations.asMap(create.options()));
    // GeaFlow's paimon store is a place to keep a graph; its scripts mean the same on RocksDB.
    String storeType =
        options.getChoice(
            given(options, OptionNames.STORE_TYPE, OptionNames.DEFAULT_STORE_TYPE),
            "rocksdb",
            List.of("rocksdb", "memory", "paimon"));
    int shards =
        (int)
            Settings.positive(
                options,
                given(options, OptionNames.SHARD_COUNT, OptionNames.DEFAULT_SHARD_COUNT),
                DEFAULT_SHARDS,
                MAX_SHARDS);
    boolean persistent = !create.temporary() && !storeType.equals("memory");
    if (create.labels().stream().anyMatch(label -> !label.using().isEmpty())) {
      createDerived(run, key, create);
      return;
    }
    GraphSchema schema =
        GraphSchemas.extended(GraphSchemas.EMPTY, create.labels(), run.binder()::columns);
    Definition.DerivedGraph derived = run.derived(key);
    GraphSnapshot stored = run.transaction().snapshot().graph(key);
    if (derived != null) {
      checkSame(key, DerivedGraphs.schema(run, derived), schema);
    } else if (stored == null) {
      run.transaction().createGraph(key, schema, persistent, shards);
      run.transaction().commit();
    } else if (stored.persistent() != persistent) {
      throw exists(
          key,
          stored.persistent()
              ? "is already stored, so it cannot be a graph in memory"
              : "is already a graph in memory, so it cannot be stored");
    } else {
      checkSame(key, stored.schema(), schema);
    }
  }

  private static String given(Options options, String name, String fallbackName) {
    return options.find(name) != null ? name : fallbackName;
  }

  private static void createDerived(Run run, String key, Statement.CreateGraph create) {
    for (Statement.LabelDeclaration label : create.labels()) {
      if (label.using().isEmpty()) {
        throw new LakegraphException(
                ErrorCode.INVALID_QUERY,
                "label '"
                    + label.name()
                    + "' has no USING table, and a graph with USING cannot be written otherwise",
                "Give every label a table, or none.")
            .at(label.name().at());
      }
    }
    if (run.transaction().snapshot().graph(key) != null) {
      throw exists(key, "already holds rows of its own, so it cannot follow tables");
    }
    Definition.DerivedGraph definition = new Definition.DerivedGraph(create, run.namespace());
    GraphSchema schema = DerivedGraphs.schema(run, definition);
    Definition.DerivedGraph earlier = run.derived(key);
    if (earlier != null && DerivedGraphs.hasItsTables(run, earlier)) {
      checkSame(key, DerivedGraphs.schema(run, earlier), schema);
    }
    run.define(key, definition, create.temporary());
  }

  private static LakegraphException exists(String key, String why) {
    return new LakegraphException(
        ErrorCode.ALREADY_EXISTS,
        "graph '" + key + "' " + why,
        "Choose another name, or DROP GRAPH " + key + " first.");
  }

  private static void checkSame(String key, GraphSchema stored, GraphSchema declared) {
    List<String> differences = GraphSchemas.differences(stored, declared);
    if (!differences.isEmpty()) {
      throw new LakegraphException(
          ErrorCode.SCHEMA_MISMATCH,
          "graph '" + key + "' exists with another schema",
          String.join("\n", differences)
              + "\nChange it with ALTER GRAPH, or DROP GRAPH "
              + key
              + " first.");
    }
  }

  static void alter(Run run, Statement.AlterGraph alter) {
    String key = run.environment().graphKey(run.namespace(), alter.name());
    if (run.derived(key) != null) {
      throw new LakegraphException(
          ErrorCode.INVALID_QUERY,
          "graph '" + key + "' has the columns of its USING tables",
          "Change those tables, or drop the graph and create it again.");
    }
    GraphSchema schema = run.open(key).schema();
    for (Statement.Alteration alteration : alter.alterations()) {
      // One at a time, so that a property that is dropped and added again starts empty.
      schema = GraphAlterations.apply(schema, alteration);
      run.transaction().alterGraph(key, schema);
    }
    run.transaction().commit();
  }

  static void drop(Run run, Statement.Drop drop) {
    if (drop.ifExists() && !run.keys().contains(run.namespace().key(drop.name()))) {
      return;
    }
    String key = run.environment().graphKey(run.namespace(), drop.name());
    if (run.derived(key) != null) {
      run.undefine(Definition.Section.GRAPH, key);
      run.state().derivedGraphs().forget(key);
    } else {
      run.transaction().dropGraph(key);
      run.transaction().commit();
    }
    if (key.equals(run.namespace().graph())) {
      run.state().use(new Namespace(run.namespace().instance(), null));
    }
  }
}
