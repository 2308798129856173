package io.lakegraph.optimize;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.expr.Call;
import io.lakegraph.expr.Cast;
import io.lakegraph.expr.Constants;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Logical;
import io.lakegraph.expr.Symbol;
import io.lakegraph.function.Functions;
import io.lakegraph.plan.Join;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.TableScan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What can be told from the form of a condition. */
final class Conditions {
  private Conditions() {}

  /**
   * The terms that must all be true, folded, with those common to every side of an OR drawn out.
   */
  static List<Expr> terms(Expr condition) {
    List<Expr> terms = new ArrayList<>();
    for (Expr term : Exprs.conjuncts(Constants.fold(condition))) {
      if (term instanceof Logical or && Exprs.isDeterministic(or)) {
        terms.addAll(factored(or));
      } else {
        terms.add(term);
      }
    }
    return terms;
  }

  private static List<Expr> factored(Logical or) {
    List<List<Expr>> sides = or.children().stream().map(Exprs::conjuncts).toList();
    List<Expr> common = new ArrayList<>(sides.get(0));
    sides.forEach(common::retainAll);
    if (common.isEmpty()) {
      return List.of(or);
    }
    List<Expr> rest =
        sides.stream()
            .map(side -> Exprs.and(side.stream().filter(term -> !common.contains(term)).toList()))
            .toList();
    return rest.stream().anyMatch(Exprs::isTrue)
        ? common
        : Plans.concat(common, List.of(Exprs.or(rest)));
  }

  /** Whether the condition cannot be true while all of the symbols are NULL. */
  static boolean rejectsNulls(Expr condition, Collection<Symbol> symbols) {
    if (condition instanceof Logical logical) {
      Predicate<Expr> rejects = term -> rejectsNulls(term, symbols);
      return logical.isAnd()
          ? logical.children().stream().anyMatch(rejects)
          : logical.children().stream().allMatch(rejects);
    }
    return isNullWith(condition, symbols);
  }

  private static boolean isNullWith(Expr expr, Collection<Symbol> symbols) {
    boolean strict =
        expr instanceof Cast || (expr instanceof Call call && call.function().isStrict());
    return expr instanceof Symbol symbol
        ? symbols.contains(symbol)
        : strict && expr.children().stream().anyMatch(child -> isNullWith(child, symbols));
  }

  /** Given {@code a = b} and {@code a = 5}, {@code b = 5}: the other table can be filtered too. */
  static List<Expr> impliedEqualities(List<Expr> terms) {
    Map<Expr, Expr> constants = new HashMap<>();
    for (Expr term : terms) {
      if (term instanceof Call call
          && call.is("=")
          && call.arguments().get(0) instanceof Symbol symbol
          && call.arguments().get(1) instanceof Literal value) {
        constants.put(symbol, value);
      }
    }
    List<Expr> implied = new ArrayList<>();
    for (Expr term : terms) {
      if (!constants.isEmpty()
          && term instanceof Call call
          && call.is("=")
          && call.arguments().stream().allMatch(Symbol.class::isInstance)) {
        for (int side = 0; side < 2; side++) {
          Expr value = constants.get(call.arguments().get(side));
          Expr other = call.arguments().get(1 - side);
          if (value != null && constants.putIfAbsent(other, value) == null) {
            implied.add(Functions.call("=", other, value));
          }
        }
      }
    }
    return implied;
  }

  /** The condition as a key of a hash join between these sides, if it is one. */
  static Join.@Nullable Key asKey(Expr term, Collection<Symbol> left, Collection<Symbol> right) {
    if (!(term instanceof Call call)
        || !(call.is("=") || call.is("is not distinct from"))
        || !Exprs.isDeterministic(call)) {
      return null;
    }
    for (int side = 0; side < 2; side++) {
      Expr first = call.arguments().get(side);
      Expr second = call.arguments().get(1 - side);
      if (readsOnly(first, left)
          && readsOnly(second, right)
          && first.type().layout() == second.type().layout()) {
        return new Join.Key(first, second, !call.is("="));
      }
    }
    return null;
  }

  private static boolean readsOnly(Expr expr, Collection<Symbol> symbols) {
    Set<Symbol> read = Exprs.symbols(expr);
    return !read.isEmpty() && symbols.containsAll(read);
  }

  /** The condition in the form that lets a source skip data, if it has one. */
  static @Nullable ColumnFilter asColumnFilter(Expr term, TableScan scan) {
    boolean negated = term instanceof Call not && not.is("not");
    if (!((negated ? term.children().get(0) : term) instanceof Call call)
        || call.arguments().isEmpty()) {
      return null;
    }
    Expr operand = call.arguments().get(0);
    boolean widened =
        operand instanceof Cast cast
            && cast.type().kind() == Kind.BIGINT
            && cast.operand().type().kind() == Kind.INT;
    Expr column = widened ? operand.children().get(0) : operand;
    int position = column instanceof Symbol symbol ? scan.outputs().indexOf(symbol) : -1;
    ColumnFilter.Test test = test(call.function().name(), negated);
    List<Object> values = new ArrayList<>();
    for (Expr argument : call.arguments().subList(1, call.arguments().size())) {
      if (!(argument instanceof Literal literal)
          || literal.value() == null
          || !boxedAlike(literal.type(), column.type())) {
        return null;
      }
      values.add(literal.value());
    }
    return position < 0 || test == null
        ? null
        : new ColumnFilter(scan.columns().get(position), test, values);
  }

  private static boolean boxedAlike(Type first, Type second) {
    return first.kind() == second.kind() || (first.isInteger() && second.isInteger());
  }

  private static ColumnFilter.@Nullable Test test(String function, boolean negated) {
    return switch (negated ? "not " + function : function) {
      case "=", "in" -> ColumnFilter.Test.IN;
      case "<" -> ColumnFilter.Test.LESS;
      case "<=" -> ColumnFilter.Test.LESS_OR_EQUAL;
      case ">" -> ColumnFilter.Test.GREATER;
      case ">=" -> ColumnFilter.Test.GREATER_OR_EQUAL;
      case "is null" -> ColumnFilter.Test.IS_NULL;
      case "not is null" -> ColumnFilter.Test.IS_NOT_NULL;
      default -> null;
    };
  }
}
