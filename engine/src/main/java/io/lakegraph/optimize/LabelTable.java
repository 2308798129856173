package io.lakegraph.optimize;

import static java.util.Objects.requireNonNull;

import io.lakegraph.expr.Symbol;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.graph.IndexedTable;
import io.lakegraph.graph.Label;
import io.lakegraph.graph.LabelScan;
import io.lakegraph.plan.PlanNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A relation of a join that is a label of a graph.
 *
 * @param columns the position in the label of each of the relation's outputs
 */
record LabelTable(PlanNode relation, Label label, List<Integer> columns) {
  /** Some relations, and the graph that holds exactly their rows. */
  record InGraph(GraphSnapshot graph, List<LabelTable> tables) {}

  /** The symbol of one of the label's columns, if the relation gives it. */
  @Nullable Symbol symbol(int column) {
    int position = columns.indexOf(column);
    return position < 0 ? null : relation.outputs().get(position);
  }

  /** The positions of a vertex's id, or of an edge's source and target. */
  List<Integer> keys() {
    return label instanceof Label.Edge edge
        ? List.of(edge.sourceColumn(), edge.targetColumn())
        : List.of(((Label.Vertex) label).idColumn());
  }

  /**
   * The relations of the graph that has most of the group's, if they are joined along an edge. Only
   * then is a live graph asked for, which may refresh it.
   */
  static @Nullable InGraph find(List<PlanNode> relations, List<List<Symbol>> equalities) {
    Set<Symbol> joined = new HashSet<>();
    equalities.forEach(joined::addAll);
    Map<String, List<LabelTable>> byGraph = new TreeMap<>();
    Map<String, Function<Set<String>, Optional<GraphSnapshot>>> snapshots = new HashMap<>();
    for (PlanNode relation : relations) {
      Map<String, LabelTable> best = new HashMap<>();
      for (IndexedTable.Copy copy : copies(relation)) {
        LabelTable table =
            new LabelTable(
                relation,
                copy.label(),
                relation instanceof LabelScan scan
                    ? scan.columns()
                    : ((IndexedTable) relation).columns());
        if (table.fit(joined) > 0) {
          best.merge(
              copy.graph(),
              table,
              (first, second) -> second.fit(joined) > first.fit(joined) ? second : first);
          snapshots.put(copy.graph(), copy.exact());
        }
      }
      best.forEach(
          (graph, table) -> byGraph.computeIfAbsent(graph, absent -> new ArrayList<>()).add(table));
    }
    byGraph.values().removeIf(tables -> !joinsAlongAnEdge(tables, equalities));
    return byGraph.entrySet().stream()
        .max(Comparator.comparingInt(entry -> entry.getValue().size()))
        .flatMap(
            entry ->
                requireNonNull(snapshots.get(entry.getKey()))
                    .apply(
                        entry.getValue().stream()
                            .map(table -> table.label.name())
                            .collect(Collectors.toSet()))
                    .map(graph -> new InGraph(graph, entry.getValue())))
        .orElse(null);
  }

  static List<IndexedTable.Copy> copies(PlanNode relation) {
    if (relation instanceof LabelScan scan && !scan.columns().contains(LabelScan.REFERENCE)) {
      return List.of(
          new IndexedTable.Copy(
              scan.graph().name(), scan.label(), labels -> Optional.of(scan.graph())));
    }
    return relation instanceof IndexedTable table && !table.columns().contains(-1)
        ? table.copies()
        : List.of();
  }

  /** A table with a foreign key is both a vertex and an edge: it is the edge if both ends join. */
  private int fit(Set<Symbol> joined) {
    int joinedKeys = (int) keys().stream().map(this::symbol).filter(joined::contains).count();
    return label instanceof Label.Edge ? 2 * joinedKeys : 3 * joinedKeys;
  }

  private static boolean joinsAlongAnEdge(List<LabelTable> tables, List<List<Symbol>> equalities) {
    Map<Symbol, LabelTable> owners = new HashMap<>();
    tables.forEach(
        table ->
            table.keys().stream()
                .map(table::symbol)
                .filter(Objects::nonNull)
                .forEach(key -> owners.put(key, table)));
    return equalities.stream()
        .filter(owners.keySet()::containsAll)
        .map(pair -> pair.stream().map(owners::get).distinct().toList())
        .anyMatch(
            pair ->
                pair.size() == 2
                    && pair.stream().anyMatch(table -> table.label instanceof Label.Edge));
  }
}
