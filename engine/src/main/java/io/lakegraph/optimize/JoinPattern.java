package io.lakegraph.optimize;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.Field;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.expr.Cast;
import io.lakegraph.expr.Casts;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.graph.Direction;
import io.lakegraph.graph.Edges;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.graph.Label;
import io.lakegraph.match.Elements;
import io.lakegraph.match.GraphPattern;
import io.lakegraph.match.Match;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The pattern that has the same rows as a join of labels. Key columns that the join equates become
 * one vertex. An edge label with missing ends is used only where the join would drop those edges
 * too, because both its ends are joined to vertices.
 */
final class JoinPattern {
  private final GraphSnapshot graph;
  private final Map<Symbol, Meeting> meetings = new HashMap<>();
  private final Map<Symbol, Symbol> vertexOfKey = new LinkedHashMap<>();
  private final Map<Symbol, Expr> columns = new LinkedHashMap<>();
  private final Map<LabelTable, GraphPattern.PathPattern> paths = new LinkedHashMap<>();

  /** Key columns that hold the same id, and what is known of its vertex. */
  private static final class Meeting {
    private final List<Symbol> keys = new ArrayList<>();
    private @Nullable String label;
    private boolean isPresent;
    private @Nullable Symbol vertex;
  }

  private JoinPattern(GraphSnapshot graph) {
    this.graph = graph;
  }

  static JoinPattern of(LabelTable.InGraph labels, JoinGroup group) {
    JoinPattern pattern = new JoinPattern(labels.graph());
    pattern.add(labels.tables(), group.equalities(), false);
    return pattern;
  }

  /** The pattern of a join and of a subquery on it, if the subquery is nothing but a pattern. */
  static @Nullable JoinPattern withSubquery(
      LabelTable.InGraph labels, JoinGroup outer, JoinGroup inner, List<Expr> link) {
    JoinPattern pattern = new JoinPattern(labels.graph());
    pattern.add(
        labels.tables().stream()
            .filter(table -> outer.relations().contains(table.relation()))
            .toList(),
        outer.equalities(),
        true);
    pattern.meetings.keySet().retainAll(pattern.vertexOfKey.keySet());
    pattern.meetings.values().forEach(meeting -> meeting.isPresent = true);
    List<List<Symbol>> equalities =
        new JoinGroup(List.of(), Plans.concat(link, inner.terms()), Map.of()).equalities();
    pattern.add(
        labels.tables().stream()
            .filter(table -> inner.relations().contains(table.relation()))
            .toList(),
        equalities,
        false);
    return outer.relations().stream().anyMatch(pattern::covers)
            && inner.relations().stream().allMatch(pattern::covers)
        ? pattern
        : null;
  }

  /** A vertex label that no edge joins stays a table, unless it is to be kept. */
  private void add(
      List<LabelTable> tables, List<List<Symbol>> equalities, boolean keepsLoneVertices) {
    Map<LabelTable, List<Symbol>> keys = new LinkedHashMap<>();
    tables.forEach(
        table ->
            keys.put(table, table.keys().stream().map(column -> addKey(table, column)).toList()));
    equalities.forEach(pair -> merge(meetings.get(pair.get(0)), meetings.get(pair.get(1))));
    keys.forEach(
        (table, ends) -> {
          if (table.label() instanceof Label.Edge edge
              && (ends.stream().allMatch(end -> meeting(end).isPresent) || hasAllEnds(edge))) {
            addEdge(table, ends);
          }
        });
    keys.forEach(
        (table, id) -> {
          if (table.label() instanceof Label.Vertex
              && (keepsLoneVertices || meeting(id.get(0)).vertex != null)) {
            Symbol vertex = vertexAt(id.get(0));

            addElement(table, vertex, id, path(vertex, List.of()));
          }
        });
  }

  private Meeting meeting(Symbol key) {
    return requireNonNull(meetings.get(key));
  }

  private Symbol addKey(LabelTable table, int column) {
    Field field = table.label().columns().get(column);
    Symbol key =
        Objects.requireNonNullElseGet(
            table.symbol(column), () -> new Symbol(field.name(), field.type()));
    Meeting meeting = new Meeting();
    meeting.keys.add(key);
    meeting.isPresent = table.label() instanceof Label.Vertex;
    meeting.label =
        table.label() instanceof Label.Edge edge
            ? (column == edge.sourceColumn() ? edge.sourceLabel() : edge.targetLabel())
            : table.label().name();
    meetings.put(key, meeting);
    return key;
  }

  /** Equal ids of two labels are two vertices, and stay a condition. */
  private void merge(@Nullable Meeting first, @Nullable Meeting second) {
    if (first == null
        || second == null
        || first.equals(second)
        || (first.label != null && second.label != null && !first.label.equals(second.label))) {
      return;
    }
    if (second.vertex != null && first.vertex == null) {
      merge(second, first);
      return;
    }
    // A subquery can join the outer pattern's vertices, but can neither merge nor narrow them.
    if (second.vertex != null
        || (first.vertex != null
            && first.label == null
            && second.label != null
            && second.isPresent)) {
      return;
    }
    first.label = first.vertex == null && first.label == null ? second.label : first.label;
    first.isPresent |= second.isPresent;
    first.keys.addAll(second.keys);
    second.keys.forEach(key -> meetings.put(key, first));
  }

  private boolean hasAllEnds(Label.Edge label) {
    Edges edges =
        graph.edges(
            graph.schema().edges().stream().map(Label::name).toList().indexOf(label.name()));
    return edges.statistics().edges() == edges.count();
  }

  private Symbol vertexAt(Symbol key) {
    Meeting meeting = meeting(key);
    if (meeting.vertex == null) {
      List<String> labels =
          meeting.label != null
              ? List.of(meeting.label)
              : graph.schema().vertices().stream()
                  .filter(
                      label ->
                          Casts.common(label.idType(), key.type()) != null
                              && label.idType().layout() == key.type().layout())
                  .map(Label::name)
                  .toList();
      meeting.vertex =
          new Symbol(
              meeting.label == null ? key.name() : meeting.label,
              Type.inGraph(Kind.VERTEX, graph.name(), labels));
    }
    return meeting.vertex;
  }

  private void addEdge(LabelTable table, List<Symbol> ends) {
    Symbol edge =
        new Symbol(
            table.label().name(),
            Type.inGraph(Kind.EDGE, graph.name(), List.of(table.label().name())));
    addElement(
        table,
        edge,
        ends,
        path(
            vertexAt(ends.get(0)),
            List.of(new GraphPattern.Step(edge, Direction.OUT, vertexAt(ends.get(1)), null))));
  }

  private static GraphPattern.PathPattern path(Symbol start, List<GraphPattern.Link> links) {
    return new GraphPattern.PathPattern(
        start, links, GraphPattern.Mode.WALK, GraphPattern.Selector.ALL, 1, null, List.of());
  }

  /** An end is read from its vertex, so that a lookup or a count needs no edge reference. */
  private void addElement(
      LabelTable table, Symbol element, List<Symbol> keys, GraphPattern.PathPattern path) {
    paths.put(table, path);
    keys.forEach(key -> vertexOfKey.put(key, vertexAt(key)));
    for (int column : table.columns()) {
      Symbol symbol = requireNonNull(table.symbol(column));
      Expr value =
          keys.contains(symbol)
              ? Elements.id(graph, vertexAt(symbol))
              : requireNonNull(
                  Elements.property(graph, element, table.label().columns().get(column).name()));
      columns.put(symbol, Cast.explicit(value, symbol.type()));
    }
  }

  /** Whether the pattern stands for this relation. */
  boolean covers(PlanNode relation) {
    return paths.keySet().stream().anyMatch(table -> table.relation().equals(relation));
  }

  /** The terms that the pattern does not already hold by its shape. */
  List<Expr> remaining(List<Expr> terms) {
    return terms.stream()
        .filter(
            term -> {
              List<Symbol> pair = JoinGroup.equated(term);
              return pair.isEmpty()
                  || !vertexOfKey.containsKey(pair.get(0))
                  || !vertexOfKey.get(pair.get(0)).equals(vertexOfKey.get(pair.get(1)));
            })
        .toList();
  }

  /** The value in terms of the pattern's elements. */
  Expr overElements(Expr value) {
    return Exprs.substitute(value, columns);
  }

  /** The match of those covered relations that are wanted, over the given rows. */
  Match match(PlanNode input, Predicate<PlanNode> wanted, List<Expr> conditions) {
    List<GraphPattern.PathPattern> chosen =
        paths.keySet().stream()
            .filter(table -> wanted.test(table.relation()))
            .map(paths::get)
            .toList();
    Match bare = new Match(input, graph, new GraphPattern(chosen), conditions, List.of());
    Set<Symbol> outputs = new LinkedHashSet<>(input.outputs());
    outputs.addAll(Trees.fixedElements(bare));
    return new Match(input, graph, bare.pattern(), conditions, List.copyOf(outputs));
  }

  /** The match's columns, then those of the relations that it stands for. */
  PlanNode withColumns(Match match, Collection<Symbol> wanted) {
    Map<Symbol, Expr> own = new LinkedHashMap<>(columns);
    own.keySet().retainAll(wanted);
    return Plans.extend(match, own);
  }
}
