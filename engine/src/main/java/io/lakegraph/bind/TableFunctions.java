package io.lakegraph.bind;

import io.lakegraph.catalog.Connectors;
import io.lakegraph.catalog.Definition;
import io.lakegraph.connector.TableSource;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Symbol;
import io.lakegraph.function.Functions;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Unnest;
import io.lakegraph.plan.Values;
import io.lakegraph.sql.Expression;
import io.lakegraph.sql.Name;
import io.lakegraph.sql.Relation;
import java.util.ArrayList;
import java.util.List;

/** Binds the functions that stand in FROM. */
final class TableFunctions {
  private static final String UNNEST = "unnest";
  private static final String CHANGES = "changes";

  private TableFunctions() {}

  /** Besides UNNEST and {@code changes}, any function that gives an array gives its elements. */
  static Rows bind(Context context, Relation.TableFunction call) {
    Name function = call.function();
    if (function.is(CHANGES)) {
      return Errors.at(function.at(), () -> changes(context, call));
    }
    if (function.is(UNNEST) && call.arguments().size() != 1) {
      throw Errors.invalid(function.at(), "UNNEST takes one array or map");
    }
    ExpressionBinder binder = new ExpressionBinder(context, List.of());
    Expr values =
        binder.bind(
            function.is(UNNEST)
                ? call.arguments().get(0)
                : Expression.Invocation.of(function.text(), function.at(), call.arguments()));
    Kind kind = values.type().kind();
    if (kind != Kind.ARRAY && kind != Kind.MAP) {
      throw Errors.mismatch(
          function.at(),
          "only an ARRAY or a MAP can be turned into rows, and this is " + values.type());
    }
    Expr array = kind == Kind.MAP ? Functions.call("map_keys", values) : values;
    Symbol element = new Symbol(kind == Kind.MAP ? "key" : "value", array.type().element());
    Symbol ordinal = new Symbol("ordinality", Type.BIGINT);
    Computed parts = new Computed(List.of(element, ordinal));
    List<Symbol> columns = new ArrayList<>();
    if (kind == Kind.ARRAY && element.type().kind() == Kind.ROW) {
      element
          .type()
          .fields()
          .forEach(
              field ->
                  columns.add(
                      parts.symbolFor(Functions.field(element, field.name()), field.name())));
    } else {
      columns.add(element);
    }
    if (kind == Kind.MAP) {
      columns.add(parts.symbolFor(Functions.call("[]", values, element), "value"));
    }
    if (call.withOrdinality()) {
      columns.add(ordinal);
    }
    PlanNode plan =
        parts.addTo(
            new Unnest(binder.subqueries().attach(Values.oneRow()), array, element, ordinal));
    return Rows.of(Plans.select(plan, columns));
  }

  /** Empty if the expression is not a name. */
  private static List<Name> dottedName(Expression expression) {
    if (expression instanceof Expression.Member member) {
      List<Name> base = dottedName(member.base());
      return base.isEmpty() ? base : Plans.concat(base, List.of(member.name()));
    }
    return expression instanceof Expression.Reference first ? List.of(first.name()) : List.of();
  }

  private static Rows changes(Context context, Relation.TableFunction call) {
    List<Expression> arguments = call.arguments();
    List<Name> table = arguments.isEmpty() ? List.of() : dottedName(arguments.get(0));
    if (arguments.size() < 2 || arguments.size() > 3 || table.isEmpty()) {
      throw Errors.invalid(
          call.function().at(),
          "changes takes a table, an instant to start after, and perhaps one to end at");
    }
    Definition.ExternalTable external = TableBinder.external(context, table);
    String to = arguments.size() == 3 ? TableBinder.instant(context, arguments.get(2)) : null;
    TableSource source =
        Connectors.of(external.table())
            .changes(external.table(), TableBinder.instant(context, arguments.get(1)), to);
    return TableBinder.scan(context, external, source, true);
  }
}
