package io.lakegraph.expr;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Takes expressions apart and puts them together. */
public final class Exprs {
  private Exprs() {}

  /** The terms that must all be true; none for TRUE. */
  public static List<Expr> conjuncts(Expr condition) {
    if (condition instanceof Logical logical && logical.isAnd()) {
      List<Expr> terms = new ArrayList<>();
      logical.children().forEach(child -> terms.addAll(conjuncts(child)));
      return terms;
    }
    return isTrue(condition) ? List.of() : List.of(condition);
  }

  public static boolean isTrue(Expr expr) {
    return expr instanceof Literal literal && Boolean.TRUE.equals(literal.value());
  }

  public static Expr and(List<Expr> terms) {
    return join(true, terms, Literal.TRUE);
  }

  public static Expr or(List<Expr> terms) {
    return join(false, terms, Literal.FALSE);
  }

  private static Expr join(boolean isAnd, List<Expr> terms, Expr ifNone) {
    if (terms.size() > 1) {
      return new Logical(isAnd, List.copyOf(terms));
    }
    return terms.isEmpty() ? ifNone : terms.get(0);
  }

  /** The symbols that the expression reads, in the order it first does. The set is the caller's. */
  public static Set<Symbol> symbols(Expr expr) {
    return symbols(List.of(expr));
  }

  public static Set<Symbol> symbols(Collection<? extends Expr> exprs) {
    Set<Symbol> found = new LinkedHashSet<>();
    collectSymbols(exprs, found);
    return found;
  }

  private static void collectSymbols(Collection<? extends Expr> exprs, Set<Symbol> found) {
    for (Expr expr : exprs) {
      if (expr instanceof Symbol symbol) {
        found.add(symbol);
      } else {
        collectSymbols(expr.children(), found);
      }
    }
  }

  /** Replaces each symbol that the map has. */
  public static Expr substitute(Expr expr, Map<Symbol, ? extends Expr> replacements) {
    if (expr instanceof Symbol symbol) {
      Expr replacement = replacements.get(symbol);
      return replacement == null ? symbol : replacement;
    }
    return mapChildren(expr, child -> substitute(child, replacements));
  }

  public static Expr mapChildren(Expr expr, UnaryOperator<Expr> rewrite) {
    List<Expr> children = new ArrayList<>();
    for (Expr child : expr.children()) {
      children.add(rewrite.apply(child));
    }
    return children.isEmpty() ? expr : expr.withChildren(children);
  }

  public static boolean isDeterministic(Expr expr) {
    for (Expr child : expr.children()) {
      if (!isDeterministic(child)) {
        return false;
      }
    }
    return !(expr instanceof Call call) || call.function().isDeterministic();
  }
}
