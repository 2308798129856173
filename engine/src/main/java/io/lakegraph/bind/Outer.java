package io.lakegraph.bind;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Symbol;
import io.lakegraph.plan.DependentJoin;
import io.lakegraph.plan.Join;
import java.util.LinkedHashMap;
import java.util.Map;

/** The query around a subquery. Each of its columns that the subquery reads becomes a parameter. */
final class Outer {
  private final Scope scope;
  private final Map<Symbol, Symbol> parameterOf = new LinkedHashMap<>();

  Outer(Scope scope) {
    this.scope = scope;
  }

  Scope scope() {
    return scope;
  }

  /** A column of the outer query as the subquery sees it. */
  Column inside(Column column) {
    return column.moved(symbol -> parameterOf.computeIfAbsent(symbol, Symbol::copy));
  }

  /** The join of the outer rows with the subquery's. */
  DependentJoin join(Join join) {
    Map<Symbol, Expr> parameters = new LinkedHashMap<>();
    parameterOf.forEach((value, parameter) -> parameters.put(parameter, value));
    return new DependentJoin(join, parameters);
  }
}
