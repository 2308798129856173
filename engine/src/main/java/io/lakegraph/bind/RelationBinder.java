package io.lakegraph.bind;

import io.lakegraph.error.LakegraphException;
import io.lakegraph.error.Position;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.function.Functions;
import io.lakegraph.plan.Join;
import io.lakegraph.plan.Join.Style;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.sql.Expression;
import io.lakegraph.sql.Name;
import io.lakegraph.sql.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Binds FROM and its joins. */
final class RelationBinder {
  private RelationBinder() {}

  static Rows bind(Context context, Relation relation) {
    if (relation instanceof Relation.Table table) {
      return TableBinder.bind(context, table);
    }
    if (relation instanceof Relation.Derived derived) {
      return QueryBinder.bind(context, derived.query());
    }
    if (relation instanceof Relation.TableFunction function) {
      return TableFunctions.bind(context, function);
    }
    if (relation instanceof Relation.Aliased aliased) {
      TableBinder.checkNotSwapped(context, aliased);
      Rows rows = bind(context, aliased.relation());
      boolean namesTheValue =
          aliased.relation() instanceof Relation.TableFunction
              && rows.columns().size() == 1
              && aliased.columns().isEmpty();
      return rows.as(aliased.alias(), namesTheValue ? List.of(aliased.alias()) : aliased.columns());
    }
    return join(context, (Relation.Joined) relation);
  }

  private static boolean readsItsLeft(Relation relation) {
    if (relation instanceof Relation.Aliased aliased) {
      return readsItsLeft(aliased.relation());
    }
    return relation instanceof Relation.TableFunction
        || (relation instanceof Relation.Derived derived && derived.lateral());
  }

  private static Rows join(Context context, Relation.Joined joined) {
    Style style = Style.valueOf(joined.side().name());
    Rows left = bind(context, joined.left());
    Outer outer = new Outer(new Scope(left.columns(), context.outer()));
    boolean lateral = readsItsLeft(joined.right()) && (style == Style.INNER || style == Style.LEFT);
    Rows right = bind(lateral ? context.inside(outer) : context, joined.right());
    List<Column> columns = Plans.concat(left.columns(), right.columns());

    ExpressionBinder binder = new ExpressionBinder(context, columns);
    List<Name> common = joined.natural() ? commonNames(left, right, joined.at()) : joined.using();
    List<Expr> conditions = new ArrayList<>();
    Map<Symbol, Expr> merged = new LinkedHashMap<>();
    for (Name name : common) {
      Column first = usingColumn(left, name);
      Column second = usingColumn(right, name);
      conditions.add(
          Errors.at(name.at(), () -> Functions.call("=", first.symbol(), second.symbol())));
      Expr value =
          style == Style.FULL
              ? Functions.call("coalesce", first.symbol(), second.symbol())
              : style == Style.RIGHT ? second.symbol() : first.symbol();
      merged.put(new Symbol(first.name(), value.type()), value);
      columns =
          columns.stream()
              .map(
                  column ->
                      column.equals(first) || column.equals(second)
                          ? column.reached(Column.Reach.BY_TABLE)
                          : column)
              .toList();
    }
    Expression on = joined.on();
    if (on != null) {
      conditions.add(binder.condition(on));
    }
    Set<Symbol> read = binder.subqueries().reads();
    boolean readsBoth =
        !Collections.disjoint(read, left.plan().outputs())
            && !Collections.disjoint(read, right.plan().outputs());
    PlanNode plan =
        readsBoth && style != Style.INNER
            ? asLateral(context, joined, left, right, outer)
            : plan(style, left.plan(), right.plan(), outer, conditions, binder.subqueries());
    return new Rows(
        Plans.extend(plan, merged),
        Plans.concat(
            merged.keySet().stream().map(symbol -> Column.of(symbol.name(), symbol)).toList(),
            columns));
  }

  private static PlanNode plan(
      Style style,
      PlanNode left,
      PlanNode right,
      Outer outer,
      List<Expr> conditions,
      Subqueries subqueries) {
    if (style == Style.INNER) {
      return Plans.filter(
          subqueries.attach(outer.join(Join.on(style, left, right, Literal.TRUE))), conditions);
    }
    boolean readsRight = !Collections.disjoint(subqueries.reads(), right.outputs());
    return outer.join(
        Join.on(
            style,
            readsRight ? left : subqueries.attach(left),
            readsRight ? subqueries.attach(right) : right,
            Exprs.and(conditions)));
  }

  /**
   * A subquery in ON that reads both sides can be joined to neither. The optional side then becomes
   * a subquery itself, which ON filters for each row of the other.
   */
  private static PlanNode asLateral(
      Context context, Relation.Joined joined, Rows left, Rows right, Outer ofLeft) {
    Style style = Style.valueOf(joined.side().name());
    if (style == Style.FULL) {
      throw Errors.unsupported(
          joined.at(),
          "a subquery that reads both sides of a FULL JOIN in its ON",
          "Write a LEFT JOIN, and add the other side's unmatched rows with UNION ALL.");
    }
    boolean keepsLeft = style == Style.LEFT;
    Outer outer = keepsLeft ? ofLeft : new Outer(new Scope(right.columns(), context.outer()));
    Rows partners =
        ExpressionBinder.filter(context.inside(outer), keepsLeft ? right : left, joined.on());
    return outer.join(
        Join.on(Style.LEFT, (keepsLeft ? left : right).plan(), partners.plan(), Literal.TRUE));
  }

  private static List<Name> commonNames(Rows left, Rows right, Position at) {
    return left.shown().stream()
        .map(column -> new Name(column.name(), at))
        .filter(name -> right.shown().stream().anyMatch(column -> name.is(column.name())))
        .toList();
  }

  private static Column usingColumn(Rows side, Name name) {
    Scope scope = new Scope(side.columns(), null);
    Column column = scope.findLocal(name);
    if (column == null) {
      throw LakegraphException.unknown("column", name.text(), scope.names())
          .in("USING needs the column on both sides")
          .at(name.at());
    }
    return column;
  }
}
