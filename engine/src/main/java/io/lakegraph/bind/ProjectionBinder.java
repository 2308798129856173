package io.lakegraph.bind;

import static java.util.Objects.requireNonNull;

import io.lakegraph.error.LakegraphException;
import io.lakegraph.error.Position;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.plan.Aggregate;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.sql.Expression;
import io.lakegraph.sql.Name;
import io.lakegraph.sql.Query;
import io.lakegraph.sql.Query.Projection;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Binds a select list with its grouping, windows, DISTINCT, order and limit. */
final class ProjectionBinder {
  private final Context context;
  private final Rows input;
  private final Projection projection;
  private final ExpressionBinder binder;
  private final Grouping grouping;
  private final Summaries summaries;
  private final List<Output> outputs = new ArrayList<>();
  private final IdentityHashMap<Expression, Expr> boundAsKeys = new IdentityHashMap<>();

  /** An item of the list; {@code source} is the column that it passes on unchanged, if it does. */
  private record Output(String name, Expr value, @Nullable Column source, Position at) {}

  private ProjectionBinder(Context context, Rows input, Projection projection) {
    this.context = context;
    this.input = input;
    this.projection = projection;
    this.binder = new ExpressionBinder(context, input.columns());
    this.grouping = new Grouping(context, input);
    this.summaries = new Summaries(grouping, projection.windows());
    binder.allowSummaries(summaries);
  }

  static Rows bind(Context context, Rows input, Projection projection) {
    return new ProjectionBinder(context, input, projection).bind();
  }

  private Rows bind() {
    projection
        .groupingSets()
        .forEach(set -> grouping.addSet(set.stream().map(this::groupKey).toList()));
    projection.items().forEach(this::addOutputs);
    for (Query.Item item : projection.items()) {
      Name alias = item.alias();
      if (alias != null) {
        outputs.stream()
            .filter(output -> alias.is(output.name()))
            .forEach(output -> binder.addAlias(alias, output.value()));
      }
    }
    Expr having = condition(projection.having());
    Expr qualify = condition(projection.qualify());
    List<Expr> order =
        projection.paging().order().stream().map(item -> orderValue(item.expression())).toList();

    boolean grouped =
        grouping.hasAggregates()
            || !projection.groupingSets().isEmpty()
            || projection.having() != null;
    if (grouped && projection.groupingSets().isEmpty()) {
      outputs.forEach(output -> grouping.groupByPlainParts(output.value()));
    }
    UnaryOperator<Expr> lift = grouped ? grouping::lift : UnaryOperator.identity();
    outputs.replaceAll(output -> lifted(output, lift, grouped));
    PlanNode plan = binder.subqueries().attach(grouped ? grouping.plan() : input.plan(), lift);
    plan = Plans.filter(plan, Exprs.conjuncts(lift.apply(having)));
    plan = Plans.filter(summaries.addWindows(plan, lift), Exprs.conjuncts(lift.apply(qualify)));
    return finish(plan, order.stream().map(lift).toList());
  }

  private Expr condition(@Nullable Expression condition) {
    return condition == null ? Literal.TRUE : binder.condition(condition);
  }

  private static Output lifted(Output output, UnaryOperator<Expr> lift, boolean grouped) {
    Expr value = Errors.at(output.at(), () -> lift.apply(output.value()));
    Column source = output.source();
    return new Output(
        output.name(),
        value,
        source != null && grouped ? source.moved(UnaryOperator.identity()) : source,
        output.at());
  }

  /** A key may be a column, a select alias or a position in the select list. */
  private Expr groupKey(Expression key) {
    Expression meant = key;
    int position = position(key, projection.items().size());
    if (position >= 0) {
      if (projection.items().subList(0, position + 1).stream()
          .anyMatch(item -> item.expression() instanceof Expression.Star)) {
        throw Errors.unsupported(key.at(), "GROUP BY a position at or after *", "Name the column.");
      }
      meant = projection.items().get(position).expression();
    } else if (key instanceof Expression.Reference reference
        && binder.scope().findLocal(reference.name()) == null) {
      meant =
          projection.items().stream()
              .filter(item -> reference.name().is(nameOf(item)))
              .map(Query.Item::expression)
              .findFirst()
              .orElse(key);
    }
    return boundAsKeys.computeIfAbsent(meant, this::bindKey);
  }

  /** Each binding of a subquery gives a new column, so one in a key is bound only here. */
  private Expr bindKey(Expression key) {
    int subqueries = grouping.binder().subqueries().count();
    Expr value = grouping.binder().bind(key);
    if (grouping.binder().subqueries().count() > subqueries) {
      binder.settle(key, value);
      grouping.binder().settle(key, value);
    }
    return value;
  }

  private static int position(Expression expression, int count) {
    if (!(expression instanceof Expression.Constant constant
        && constant.value() instanceof Long number)) {
      return -1;
    }
    if (number < 1 || number > count) {
      throw Errors.invalid(
          expression.at(),
          "position " + number + " is not in the select list, which has " + Errors.columns(count));
    }
    return number.intValue() - 1;
  }

  private void addOutputs(Query.Item item) {
    Expression expression = item.expression();
    if (expression instanceof Expression.Star star && addedProperties(star)) {
      return;
    }
    if (expression instanceof Expression.Star star) {
      starColumns(star)
          .forEach(
              column -> outputs.add(new Output(column.name(), column.symbol(), column, star.at())));
      return;
    }
    Expr key = boundAsKeys.get(expression);
    Expr value = key != null ? key : binder.bind(expression);
    outputs.add(new Output(nameOf(item), value, binder.column(expression), expression.at()));
  }

  /** {@code v.*} of a vertex or an edge is its properties. False if the star is of no element. */
  private boolean addedProperties(Expression.Star star) {
    Name name = star.qualifier();
    Column element =
        name == null || !binder.scope().ofTable(name).isEmpty()
            ? null
            : binder.scope().findLocal(name);
    if (element == null || !element.type().isElement()) {
      return false;
    }
    for (String property : ElementBinder.propertyNames(context, element)) {
      Expr value = ElementBinder.property(binder, element, new Name(property, star.at()));
      outputs.add(new Output(property, value, null, star.at()));
    }
    return true;
  }

  private static String nameOf(Query.Item item) {
    if (item.alias() != null) {
      return item.alias().text();
    }
    if (item.expression() instanceof Expression.Member member) {
      return member.name().text();
    }
    return item.expression() instanceof Expression.Reference reference
        ? reference.name().text()
        : item.text();
  }

  private List<Column> starColumns(Expression.Star star) {
    Name table = star.qualifier();
    if (table == null) {
      return input.shown();
    }
    List<Column> columns = binder.scope().ofTable(table);
    if (columns.isEmpty()) {
      List<String> tables =
          input.columns().stream().map(Column::qualifier).filter(Objects::nonNull).toList();
      throw LakegraphException.unknown("table", table.text(), tables).at(table.at());
    }
    return columns.stream().filter(column -> column.reach() != Column.Reach.BY_NAME).toList();
  }

  /** In ORDER BY, a position or the name of an output comes before the input's columns. */
  private Expr orderValue(Expression expression) {
    int position = position(expression, outputs.size());
    if (position >= 0) {
      return outputs.get(position).value();
    }
    if (expression instanceof Expression.Reference reference) {
      List<Expr> named =
          outputs.stream()
              .filter(output -> reference.name().is(output.name()))
              .map(Output::value)
              .distinct()
              .toList();
      if (named.size() == 1) {
        return named.get(0);
      }
    }
    return binder.bind(expression);
  }

  /** Under a limit, outputs that the order does not need are computed for the kept rows alone. */
  private Rows finish(PlanNode rows, List<Expr> order) {
    Query.Paging paging = projection.paging();
    boolean deterministic =
        outputs.stream().allMatch(output -> Exprs.isDeterministic(output.value()));
    if (paging.cutsRows() && !projection.distinct() && deterministic) {
      return computeOutputs(Pages.of(context, rows, order, paging));
    }
    Rows result = computeOutputs(rows);
    PlanNode plan = result.plan();
    if (projection.distinct()) {
      plan =
          Aggregate.distinct(
              plan,
              result.columns().stream()
                  .flatMap(column -> column.symbols().stream())
                  .distinct()
                  .toList());
      result =
          new Rows(
              plan,
              result.columns().stream()
                  .map(column -> column.moved(UnaryOperator.identity()))
                  .toList());
    }
    List<Expr> sorted = new ArrayList<>();
    for (int i = 0; i < order.size(); i++) {
      sorted.add(overOutputs(order.get(i), result));
      if (projection.distinct() && !plan.outputs().containsAll(Exprs.symbols(sorted))) {
        throw Errors.invalid(
            paging.order().get(i).expression().at(),
            "with DISTINCT, ORDER BY can use only what is selected");
      }
    }
    return result.withPlan(Pages.of(context, plan, sorted, paging));
  }

  private Expr overOutputs(Expr value, Rows result) {
    for (int i = 0; i < outputs.size(); i++) {
      if (outputs.get(i).value().equals(value)) {
        return result.columns().get(i).symbol();
      }
    }
    return Exprs.mapChildren(value, child -> overOutputs(child, result));
  }

  private Rows computeOutputs(PlanNode rows) {
    Computed computed = new Computed(rows.outputs());
    List<Column> columns = new ArrayList<>();
    for (Output output : outputs) {
      Symbol symbol = computed.symbolFor(output.value(), output.name());
      Column source = output.source();
      boolean passedOn = source != null && source.symbol().equals(symbol);
      columns.add(
          passedOn
              ? requireNonNull(source).named(null, output.name()).reached(Column.Reach.ANY)
              : Column.of(output.name(), symbol));
    }
    return new Rows(computed.addTo(rows), columns);
  }
}
