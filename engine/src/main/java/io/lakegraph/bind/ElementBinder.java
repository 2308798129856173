package io.lakegraph.bind;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.Field;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.Hints;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.function.Functions;
import io.lakegraph.graph.GraphSchema;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.graph.Label;
import io.lakegraph.match.Elements;
import io.lakegraph.sql.Name;
import io.lakegraph.sql.PatternSyntax;
import io.lakegraph.sql.PatternSyntax.Labels;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Resolves the properties, labels and order of vertices and edges. */
final class ElementBinder {
  private ElementBinder() {}

  static List<Label> labels(GraphSchema schema, Kind kind) {
    return List.copyOf(kind == Kind.VERTEX ? schema.vertices() : schema.edges());
  }

  private static List<Label> candidates(Context context, Type type) {
    return labels(context.graphOf(type).schema(), type.kind()).stream()
        .filter(label -> type.labels().contains(label.name()))
        .toList();
  }

  /** The names of the labels that have this property, among those the element can have. */
  static Set<String> labelsWith(Context context, Type type, String property) {
    return candidates(context, type).stream()
        .filter(label -> Field.indexOf(label.columns(), property) >= 0)
        .map(Label::name)
        .collect(Collectors.toSet());
  }

  /** The properties of all the labels that the element can have, then those that LET gave it. */
  static Collection<String> propertyNames(Context context, Column element) {
    Map<String, String> names = new LinkedHashMap<>();
    for (Label label : candidates(context, element.type())) {
      Field.names(label.columns())
          .forEach(name -> names.putIfAbsent(name.toLowerCase(Locale.ROOT), name));
    }
    element.overlay().keySet().forEach(key -> names.putIfAbsent(key, key));
    return names.values();
  }

  static boolean hasProperty(Context context, Column column, Name name) {
    return column.type().isElement()
        && (column.overlay().containsKey(name.key())
            || isGlobal(context, column.type(), name)
            || !labelsWith(context, column.type(), name.text()).isEmpty());
  }

  private static boolean isGlobal(Context context, Type type, Name name) {
    return type.kind() == Kind.VERTEX && context.globals().containsKey(name.key());
  }

  static Expr property(ExpressionBinder binder, Column element, Name name) {
    Symbol overlaid = element.overlay().get(name.key());
    return overlaid != null ? overlaid : property(binder, element.symbol(), name);
  }

  static Expr property(ExpressionBinder binder, Expr element, Name name) {
    Context context = binder.context();
    Expr stored = stored(context.graphOf(element.type()), element, name.text());
    if (isGlobal(context, element.type(), name)) {
      Expr global =
          binder
              .subqueries()
              .lookUp(requireNonNull(context.globals().get(name.key())).get(), element);
      return stored == null ? global : Functions.call("coalesce", global, stored);
    }
    if (stored == null) {
      List<Label> labels = candidates(context, element.type());
      String owner =
          labels.size() == 1
              ? "label '" + labels.get(0).name() + "' has no property '"
              : "no label here has a property '";
      List<String> known =
          labels.stream().flatMap(label -> Field.names(label.columns()).stream()).toList();
      throw new LakegraphException(
              ErrorCode.UNKNOWN_NAME, owner + name + "'", Hints.closestOrAll(name.text(), known))
          .at(name.at());
    }
    return stored;
  }

  /** A property that only other labels have is NULL. */
  private static @Nullable Expr stored(GraphSnapshot graph, Expr element, String name) {
    Expr property = Elements.property(graph, element, name);
    if (property != null) {
      return property;
    }
    for (Label label : labels(graph.schema(), element.type().kind())) {
      int column = Field.indexOf(label.columns(), name);
      if (column >= 0) {
        return new Literal(null, label.columns().get(column).type());
      }
    }
    return null;
  }

  static Expr labeled(Context context, Expr element, Labels labels) {
    if (!element.type().isElement()) {
      throw new LakegraphException(
          ErrorCode.TYPE_MISMATCH,
          "only a vertex or an edge has a label, and this is " + element.type());
    }
    GraphSnapshot graph = context.graphOf(element.type());
    return Elements.hasLabel(
        graph, element, matching(graph.schema(), element.type().kind(), labels));
  }

  /** The names of the labels that a label expression admits. The set is the caller's. */
  static Set<String> matching(GraphSchema schema, Kind kind, Labels expression) {
    Set<String> names = new LinkedHashSet<>();
    labels(schema, kind).forEach(label -> names.add(label.name()));
    if (expression instanceof PatternSyntax.OneLabel one) {
      if (names.stream().noneMatch(one.name()::is)) {
        throw LakegraphException.unknown(
                kind == Kind.VERTEX ? "vertex label" : "edge label", one.name().text(), names)
            .at(one.name().at());
      }
      names.removeIf(name -> !one.name().is(name));
    } else if (expression instanceof PatternSyntax.NotLabels not) {
      names.removeAll(matching(schema, kind, not.labels()));
    } else if (expression instanceof PatternSyntax.CombinedLabels combined) {
      List<Set<String>> terms =
          combined.terms().stream().map(term -> matching(schema, kind, term)).toList();
      names.removeIf(
          name ->
              combined.isAnd()
                  ? !terms.stream().allMatch(term -> term.contains(name))
                  : terms.stream().noneMatch(term -> term.contains(name)));
    }
    return names;
  }

  /** What a value sorts by: a vertex by id and label, an edge by its ends, others by themselves. */
  static List<Expr> sortValues(Context context, Expr value) {
    Type type = value.type();
    if (!type.refersToGraph()) {
      return List.of(value);
    }
    GraphSnapshot graph = context.graphOf(type);
    return switch (type.kind()) {
      case VERTEX ->
          type.labels().size() == 1
              ? List.of(Elements.id(graph, value))
              : List.of(Elements.id(graph, value), Elements.label(graph, value));
      case EDGE ->
          List.of(
              Elements.sourceId(graph, value),
              Elements.targetId(graph, value),
              Elements.label(graph, value));
      case PATH -> List.of(Elements.pathLength(graph, value), Elements.text(graph, value));
      default -> List.of(Elements.text(graph, value));
    };
  }

  /** References mean nothing outside their statement, so they leave it as text. */
  static Expr presentable(Context context, Expr value) {
    return value.type().refersToGraph()
        ? Elements.text(context.graphOf(value.type()), value)
        : value;
  }

  /** The value made ready for a conversion to this type. */
  static Expr storable(Context context, Expr value, Type type) {
    return type.kind() == Kind.VARCHAR ? presentable(context, value) : value;
  }
}
