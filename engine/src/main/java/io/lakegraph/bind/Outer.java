package io.lakegraph.bind;

import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.plan.DependentJoin;
import io.lakegraph.plan.Join;
import io.lakegraph.sql.Expression;
import io.lakegraph.sql.Query;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The query around a subquery. Each of its columns that the subquery reads becomes a parameter. */
final class Outer {
  private final Scope scope;
  private final Map<Symbol, Symbol> parameterOf = new LinkedHashMap<>();

  private final @Nullable ExpressionBinder binder;
  private final boolean aroundGraphQuery;
  private int reads;

  Outer(Scope scope) {
    this.scope = scope;
    this.binder = null;
    this.aroundGraphQuery = false;
  }

  /** The query around a subquery that stands in one of this binder's expressions. */
  Outer(ExpressionBinder binder, Query subquery) {
    this.aroundGraphQuery = subquery instanceof Query.OnGraph;
    this.scope = binder.scope();
    this.binder = binder;
  }

  /** How often the columns of this query, and of those around it, have been read from inside. */
  static int reads(@Nullable Outer outer) {
    return outer == null ? 0 : outer.reads + reads(outer.scope.outer());
  }

  /**
   * An aggregate that reads nothing but this query's columns is this query's, though it is written
   * in a subquery. Null for any other. Over a pattern, as in SUM((a)->(b) => x), it is the
   * pattern's, even if all of that pattern's variables are this query's.
   */
  @Nullable Symbol claim(Context context, List<Column> own, Expression.Invocation aggregate) {
    if (aroundGraphQuery
        || own.stream().anyMatch(column -> column.type().isElement())
        || !readsOnlyOutside(context, own, aggregate)) {
      return null;
    }
    Outer further = scope.outer();
    Symbol result = further == null ? null : further.claim(context, scope.columns(), aggregate);
    if (result == null && binder != null && binder.allowsSummaries()) {
      result = (Symbol) binder.bind(aggregate);
    }
    return result == null ? null : inside(Column.of(result.name(), result)).symbol();
  }

  private boolean readsOnlyOutside(
      Context context, List<Column> own, Expression.Invocation aggregate) {
    Outer probe = detached();
    ExpressionBinder trial = new ExpressionBinder(context.inside(probe), own);
    try {
      Set<Symbol> read = Exprs.symbols(trial.bindAll(aggregate.arguments()));
      if (aggregate.filter() != null) {
        read.addAll(Exprs.symbols(trial.bind(aggregate.filter())));
      }
      return !read.isEmpty() && probe.parameterOf.values().containsAll(read);
    } catch (LakegraphException reportedWhenReallyBound) {
      return false;
    }
  }

  /** The same scopes, in which reading a column makes no parameter of the real subqueries. */
  private Outer detached() {
    Outer further = scope.outer();
    return new Outer(new Scope(scope.columns(), further == null ? null : further.detached()));
  }

  Scope scope() {
    return scope;
  }

  /** A column of the outer query as the subquery sees it. */
  Column inside(Column column) {
    reads++;
    return column.moved(symbol -> parameterOf.computeIfAbsent(symbol, Symbol::copy));
  }

  /** The join of the outer rows with the subquery's. */
  DependentJoin join(Join join) {
    Map<Symbol, Expr> parameters = new LinkedHashMap<>();
    parameterOf.forEach((value, parameter) -> parameters.put(parameter, value));
    return new DependentJoin(join, parameters);
  }
}
