package io.lakegraph.algorithm;

import io.lakegraph.data.Type;
import io.lakegraph.expr.Literal;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.MemoryBudget;
import io.lakegraph.graph.GraphSnapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Calls algorithms without SQL. An argument that ends in "=>" names the next one. */
final class Calls {
  private Calls() {}

  static List<List<Object>> rows(GraphSnapshot graph, String name, Object... arguments) {
    return rows(3, graph, name, arguments);
  }

  static List<List<Object>> rows(
      int threads, GraphSnapshot graph, String name, Object... arguments) {
    List<Literal> positional = new ArrayList<>();
    Map<String, Literal> named = new LinkedHashMap<>();
    for (Iterator<Object> rest = List.of(arguments).iterator(); rest.hasNext(); ) {
      Object argument = rest.next();
      if (argument instanceof String text && text.endsWith("=>")) {
        named.put(text.replace("=>", ""), literal(rest.next()));
      } else {
        positional.add(literal(argument));
      }
    }
    List<List<Object>> rows = Collections.synchronizedList(new ArrayList<>());
    Algorithms.call(name, graph, positional, named, (text, edge) -> Literal.TRUE)
        .flow(List.of(), new Job(threads, 100, MemoryBudget.withDefaults()))
        .run(
            worker ->
                batch ->
                    rows.addAll(IntStream.range(0, batch.size()).mapToObj(batch::row).toList()));
    return rows;
  }

  /** The second column by the first. */
  static Map<Object, Object> byId(GraphSnapshot graph, String name, Object... arguments) {
    return rows(graph, name, arguments).stream()
        .collect(Collectors.toMap(row -> row.get(0), row -> row.get(1)));
  }

  /** The ids in the first column, grouped by the second. */
  static Set<Set<Long>> groups(GraphSnapshot graph, String name, Object... arguments) {
    Map<Object, Set<Long>> groups = new HashMap<>();
    for (List<Object> row : rows(graph, name, arguments)) {
      groups.computeIfAbsent(row.get(1), key -> new HashSet<>()).add((Long) row.get(0));
    }
    return new HashSet<>(groups.values());
  }

  private static Literal literal(Object value) {
    if (value instanceof Integer || value instanceof Long) {
      return Literal.of(((Number) value).longValue());
    }
    if (value instanceof String text) {
      return Literal.of(text);
    }
    if (value instanceof List) {
      return new Literal(value, Type.array(Type.BIGINT));
    }
    return new Literal(value, value instanceof Boolean ? Type.BOOLEAN : Type.DOUBLE);
  }
}
