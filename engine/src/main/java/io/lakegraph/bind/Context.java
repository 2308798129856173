package io.lakegraph.bind;

import io.lakegraph.catalog.Namespace;
import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.error.Position;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.sql.Name;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where in a statement something is bound.
 *
 * @param queries the WITH queries in reach, each giving fresh rows for every use
 * @param outer the query around this one, if this is a subquery
 * @param offersGraphs whether tables that live graphs hold are marked for the optimizer
 * @param globals the properties that LET GLOBAL has set, as rows of a vertex and a value
 */
record Context(
    Environment environment,
    Namespace namespace,
    Map<String, Supplier<Rows>> queries,
    @Nullable Outer outer,
    Map<String, Supplier<Rows>> globals,
    boolean offersGraphs) {
  static Context top(Environment environment, Namespace namespace) {
    return new Context(environment, namespace, Map.of(), null, Map.of(), false);
  }

  Context offeringGraphs(boolean offers) {
    return new Context(environment, namespace, queries, outer, globals, offers);
  }

  Context inside(@Nullable Outer newOuter) {
    return new Context(environment, namespace, queries, newOuter, globals, offersGraphs);
  }

  Context onGraph(String key) {
    return new Context(
        environment,
        new Namespace(namespace.instance(), key),
        queries,
        outer,
        globals,
        offersGraphs);
  }

  Context withQuery(Name name, Supplier<Rows> rows) {
    return new Context(
        environment, namespace, plus(queries, name, rows), outer, globals, offersGraphs);
  }

  Context withGlobal(Name name, Supplier<Rows> rows) {
    return new Context(
        environment, namespace, queries, outer, plus(globals, name, rows), offersGraphs);
  }

  private static Map<String, Supplier<Rows>> plus(
      Map<String, Supplier<Rows>> known, Name name, Supplier<Rows> rows) {
    Map<String, Supplier<Rows>> all = new HashMap<>(known);
    all.put(name.key(), rows);
    return all;
  }

  GraphSnapshot currentGraph(Position at) {
    String key = namespace.graph();
    if (key == null) {
      List<String> known = namespace.localNames(environment.graphKeys());
      throw new LakegraphException(
              ErrorCode.INVALID_QUERY,
              "no graph is in use",
              "Write USE GRAPH "
                  + (known.size() == 1 ? known.get(0) : "name")
                  + "; before this statement.")
          .at(at);
    }
    return Errors.at(at, () -> environment.graph(key));
  }

  /** The graph that a vertex, edge or path belongs to, or those inside an array or a row. */
  GraphSnapshot graphOf(Type type) {
    return type.graph().isEmpty()
        ? graphOf(
            Field.types(type.fields()).stream()
                .filter(Type::refersToGraph)
                .findFirst()
                .orElseThrow())
        : environment.graph(type.graph());
  }
}
