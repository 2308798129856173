package io.lakegraph.bind;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.SortKey;
import io.lakegraph.sql.Query;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Gives expressions the symbols that operators need, and adds them to a plan as columns. */
final class Computed {
  private final Map<Symbol, Expr> columns = new LinkedHashMap<>();
  private final Map<Expr, Symbol> known = new HashMap<>();
  private final Set<Symbol> available;

  /** The symbols that the plan already has need no new column. */
  Computed(Collection<Symbol> available) {
    this.available = new HashSet<>(available);
  }

  Symbol symbolFor(Expr value) {
    return symbolFor(value, value.toString());
  }

  Symbol symbolFor(Expr value, String name) {
    if (value instanceof Symbol symbol && available.contains(symbol)) {
      return symbol;
    }
    Symbol symbol = known.get(value);
    if (symbol == null || !Exprs.isDeterministic(value)) {
      symbol = new Symbol(name, value.type());
      known.put(value, symbol);
      columns.put(symbol, value);
    }
    return symbol;
  }

  List<SortKey> sortKeys(Context context, Expr value, Query.OrderItem item) {
    return ElementBinder.sortValues(context, value).stream()
        .map(part -> new SortKey(symbolFor(part), item.descending(), item.nullsFirst()))
        .toList();
  }

  PlanNode addTo(PlanNode plan) {
    return addTo(plan, UnaryOperator.identity());
  }

  PlanNode addTo(PlanNode plan, UnaryOperator<Expr> rewrite) {
    Map<Symbol, Expr> rewritten = new LinkedHashMap<>(columns);
    rewritten.replaceAll((symbol, value) -> rewrite.apply(value));
    return Plans.extend(plan, rewritten);
  }
}
