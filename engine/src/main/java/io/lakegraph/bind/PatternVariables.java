package io.lakegraph.bind;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.error.Position;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Symbol;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.match.Elements;
import io.lakegraph.sql.Name;
import io.lakegraph.sql.PatternSyntax;
import io.lakegraph.sql.PatternSyntax.Chain;
import io.lakegraph.sql.PatternSyntax.Element;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives every element of some patterns its symbol, whose type holds the labels it may have. */
final class PatternVariables {
  private final GraphSnapshot graph;
  private final Scope scope;
  private final boolean joinsScope;
  private final Map<String, Declared> declared = new LinkedHashMap<>();
  private final IdentityHashMap<Element, String> keys = new IdentityHashMap<>();
  private final Map<String, Column> columns = new LinkedHashMap<>();
  private final List<String> introduced = new ArrayList<>();
  private final List<Expr> labelChecks = new ArrayList<>();

  /** The group is the repetition that the variable is inside, if any. */
  private record Declared(Name name, Kind kind, Set<String> labels, @Nullable Position group) {}

  /** With {@code joinsScope}, a variable that the scope already has is that element. */
  PatternVariables(
      GraphSnapshot graph, Scope scope, List<PatternSyntax.Route> routes, boolean joinsScope) {
    this.graph = graph;
    this.scope = scope;
    this.joinsScope = joinsScope;
    for (PatternSyntax.Route route : routes) {
      declare(route.chain(), null);
      if (route.variable() != null) {
        declare(route.variable(), Kind.PATH, new HashSet<>(graph.schema().labelNames()), null);
      }
    }
    EndLabels ends =
        new EndLabels(
            graph.schema(), element -> requireNonNull(declared.get(keys.get(element))).labels());
    Map<String, Set<String>> written = new HashMap<>();
    declared.forEach((key, variable) -> written.put(key, Set.copyOf(variable.labels())));
    ends.narrow(routes.stream().map(PatternSyntax.Route::chain).toList());
    declared.forEach((key, variable) -> resolve(key, variable, requireNonNull(written.get(key))));
  }

  private void declare(Chain chain, @Nullable Position group) {
    declare(chain.vertices().get(0), Kind.VERTEX, group);
    for (int i = 0; i < chain.connectors().size(); i++) {
      if (chain.connectors().get(i) instanceof PatternSyntax.Arrow arrow) {
        declare(arrow.element(), Kind.EDGE, group);
      } else if (chain.connectors().get(i) instanceof PatternSyntax.Repeated repeated) {
        if (group != null) {
          throw Errors.unsupported(
              repeated.at(), "a quantifier or group inside another", "Write the inner steps out.");
        }
        declare(repeated.chain(), repeated.at());
      }
      declare(chain.vertices().get(i + 1), Kind.VERTEX, group);
    }
  }

  private void declare(Element element, Kind kind, @Nullable Position group) {
    Name variable = element.variable();
    Name name =
        variable != null
            ? variable
            : new Name(
                PatternBinder.ANONYMOUS
                    + kind.name().toLowerCase(Locale.ROOT).charAt(0)
                    + keys.size(),
                element.at());
    keys.put(element, name.key());
    declare(name, kind, ElementBinder.matching(graph.schema(), kind, element.labels()), group);
  }

  private void declare(Name name, Kind kind, Set<String> labels, @Nullable Position group) {
    Declared earlier = declared.putIfAbsent(name.key(), new Declared(name, kind, labels, group));
    if (earlier == null) {
      return;
    }
    if (earlier.kind() != kind || kind == Kind.PATH) {
      throw alreadyUsed(name, earlier.kind().name());
    }
    if (!Objects.equals(earlier.group(), group)) {
      throw crossesQuantifier(name);
    }
    earlier.labels().retainAll(labels);
  }

  private void resolve(String key, Declared variable, Set<String> written) {
    Name name = variable.name();
    Column bound = joinsScope ? scope.find(name, column -> column.type().isElement()) : null;
    if (bound == null) {
      columns.put(
          key,
          Column.of(
              name.text(),
              new Symbol(
                  name.text(), Type.inGraph(variable.kind(), graph.name(), variable.labels()))));
      introduced.add(key);
      return;
    }
    if (bound.type().kind() != variable.kind()
        || variable.kind() == Kind.PATH
        || !bound.type().graph().equals(graph.name())) {
      throw alreadyUsed(
          name,
          bound.type()
              + (bound.type().isElement() ? " of graph '" + bound.type().graph() + "'" : ""));
    }
    if (variable.group() != null) {
      throw crossesQuantifier(name);
    }
    columns.put(key, bound);
    if (!written.containsAll(bound.type().labels())) {
      labelChecks.add(Elements.hasLabel(graph, bound.symbol(), written));
    }
  }

  private static LakegraphException alreadyUsed(Name name, String what) {
    return Errors.mismatch(name.at(), "'" + name + "' already stands for a value of type " + what)
        .withHint("Choose another name.");
  }

  private static LakegraphException crossesQuantifier(Name name) {
    return Errors.invalid(
            name.at(), "'" + name + "' is declared both inside and outside a quantified pattern")
        .withHint("Give one of them another name, and compare the two in a WHERE.");
  }

  Column column(Element element) {
    return requireNonNull(columns.get(keys.get(element)));
  }

  Symbol symbol(Element element) {
    return column(element).symbol();
  }

  Symbol path(Name name) {
    return requireNonNull(columns.get(name.key())).symbol();
  }

  void setDirection(Element edge, Expr direction) {
    columns.put(requireNonNull(keys.get(edge)), column(edge).walked(direction));
  }

  /** The variables that the scope did not have, anonymous ones included. */
  List<Column> introduced() {
    return introduced.stream().map(key -> requireNonNull(columns.get(key))).toList();
  }

  /** The conditions that variables bound earlier have the labels written here. */
  List<Expr> labelChecks() {
    return labelChecks;
  }
}
