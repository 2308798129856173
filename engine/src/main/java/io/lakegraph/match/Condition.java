package io.lakegraph.match;

import io.lakegraph.expr.Call;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Logical;
import io.lakegraph.expr.Symbol;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One term of a match's conditions, with what the planner knows of it. */
final class Condition {
  private static final double EQUALITY_SELECTIVITY = 0.01;
  private static final double INEQUALITY_SELECTIVITY = 0.95;
  private static final double OTHER_SELECTIVITY = 0.3;

  final Expr expr;
  final Set<Symbol> symbols;

  /** The pattern's symbols that must be bound before it is applied. */
  final BitSet needs;

  /** The vertex, if the condition depends on one vertex and nothing else. */
  final @Nullable Symbol onlyVertex;

  final boolean isDeterministic;

  /** About the share of rows that meet it. */
  double selectivity;

  Condition(Expr expr, QueryGraph query) {
    this.expr = expr;
    symbols = Exprs.symbols(expr);
    needs = query.numbers(symbols);
    isDeterministic = Exprs.isDeterministic(expr);
    if (!isDeterministic) {
      needs.set(0, query.size());
    }
    Symbol only = isDeterministic && symbols.size() == 1 ? symbols.iterator().next() : null;
    onlyVertex = query.vertices().contains(only) ? only : null;
    selectivity = guessSelectivity(expr);
  }

  /** The other symbol, if the condition says that a vertex differs from one. */
  @Nullable Symbol excludedFor(Symbol vertex) {
    if (expr instanceof Call call
        && call.is("<>")
        && call.arguments().get(0) instanceof Symbol left
        && call.arguments().get(1) instanceof Symbol right
        && left.equals(vertex) != right.equals(vertex)) {
      return left.equals(vertex) ? right : left;
    }
    return null;
  }

  static List<Expr> expressions(List<Condition> conditions) {
    List<Expr> expressions = new ArrayList<>();
    conditions.forEach(condition -> expressions.add(condition.expr));
    return expressions;
  }

  static double selectivity(List<Condition> conditions) {
    double product = 1;
    for (Condition condition : conditions) {
      product *= condition.selectivity;
    }
    return product;
  }

  private static double guessSelectivity(Expr expr) {
    if (expr instanceof Logical logical) {
      double product = 1;
      for (Expr term : logical.children()) {
        product *= logical.isAnd() ? guessSelectivity(term) : 1 - guessSelectivity(term);
      }
      return logical.isAnd() ? product : 1 - product;
    }
    if (!(expr instanceof Call call)) {
      return OTHER_SELECTIVITY;
    }
    return switch (call.function().name()) {
      case "=", "is null" -> EQUALITY_SELECTIVITY;
      case "in" -> Math.min(OTHER_SELECTIVITY, EQUALITY_SELECTIVITY * call.arguments().size());
      case "<>" -> INEQUALITY_SELECTIVITY;
      case "not" -> 1 - guessSelectivity(call.arguments().get(0));
      default -> OTHER_SELECTIVITY;
    };
  }
}
