package io.lakegraph.session;

import static java.util.Objects.requireNonNull;

import io.lakegraph.bind.Binder;
import io.lakegraph.bind.Write;
import io.lakegraph.catalog.Definition;
import io.lakegraph.catalog.GraphSchemas;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.exec.Executor;
import io.lakegraph.graph.GraphSchema;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.match.Match;
import io.lakegraph.plan.Executable;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.TableScan;
import io.lakegraph.store.EdgeConflict;
import io.lakegraph.store.GraphWrite;
import io.lakegraph.store.Transaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Loads graphs declared with USING into memory, and loads them again when their tables change. */
final class DerivedGraphs {
  private final Map<String, Loaded> loaded = new HashMap<>();
  private final Set<String> loading = new HashSet<>();

  /** The versions are those of everything that the rows came from. */
  private record Loaded(List<Object> versions, GraphSnapshot graph) {}

  static GraphSchema schema(Run run, Definition.DerivedGraph definition) {
    return GraphSchemas.extended(
        GraphSchemas.EMPTY,
        definition.create().labels(),
        new Binder(run.environment(), definition.namespace())::columns);
  }

  static boolean hasItsTables(Run run, Definition.DerivedGraph definition) {
    return definition.create().labels().stream()
        .allMatch(
            label ->
                run.catalog()
                        .find(
                            Definition.Section.RELATION, definition.namespace().key(label.using()))
                    != null);
  }

  void forget(String key) {
    loaded.remove(key);
  }

  GraphSnapshot current(Run run, String key, Definition.DerivedGraph definition) {
    if (!loading.add(key)) {
      throw new LakegraphException(
          ErrorCode.INVALID_QUERY,
          "graph '" + key + "' is made from a view that reads the graph itself");
    }
    try {
      GraphSchema schema = schema(run, definition);
      Binder binder = new Binder(run.environment(), definition.namespace());
      List<Write.ToGraph> writes =
          definition.create().labels().stream()
              .map(
                  label ->
                      binder.load(key, GraphSchemas.label(schema, label.name()), label.using()))
              .toList();
      List<Object> versions = new ArrayList<>(List.of(definition.script()));
      writes.forEach(write -> addVersions(write.rows(), versions));
      versions.add(run.catalog().scripts());
      Loaded known = loaded.get(key);
      if (known == null || !known.versions().equals(versions)) {
        loaded.remove(key);
        known = new Loaded(versions, load(run, key, schema, writes));
        loaded.put(key, known);
      }
      return known.graph();
    } finally {
      loading.remove(key);
    }
  }

  /** A node's description holds its literals, the clock's among them. */
  private static void addVersions(PlanNode node, List<Object> versions) {
    versions.add(node.describe());
    if (node instanceof TableScan scan) {
      versions.add(Objects.requireNonNullElseGet(scan.source().version(), Object::new));
    } else if (node instanceof Match || node instanceof Executable) {
      versions.add(new Object());
    }
    node.inputs().forEach(input -> addVersions(input, versions));
  }

  /** The transaction is never committed, so the graph is not in the warehouse. */
  private static GraphSnapshot load(
      Run run, String key, GraphSchema schema, List<Write.ToGraph> writes) {
    try (Transaction transaction = run.state().warehouse().begin(run.job());
        Executor executor = new Executor(run.job())) {
      transaction.createGraph(key, schema, false, 1);
      GraphWrite graph = transaction.write(key, EdgeConflict.APPEND);
      writes.forEach(write -> Writing.feed(graph, write, executor.flow(Writing.plan(write))));
      graph.apply();
      return requireNonNull(transaction.snapshot().graph(key));
    }
  }
}
