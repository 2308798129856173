package io.lakegraph.bind;

import io.lakegraph.data.Type;
import io.lakegraph.error.Position;
import io.lakegraph.expr.Case;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.function.Functions;
import io.lakegraph.plan.Aggregate;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.plan.DependentJoin;
import io.lakegraph.plan.Join;
import io.lakegraph.plan.Join.Style;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Values;
import io.lakegraph.sql.Expression;
import io.lakegraph.sql.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The subqueries of some expressions: each is a column that has yet to be joined to their rows. */
final class Subqueries {
  private final ExpressionBinder binder;
  private final List<DependentJoin> joins = new ArrayList<>();

  Subqueries(ExpressionBinder binder) {
    this.binder = binder;
  }

  int count() {
    return joins.size();
  }

  boolean isEmpty() {
    return joins.isEmpty();
  }

  /** What the subqueries read of the rows that they are to be joined to. */
  Set<Symbol> reads() {
    Set<Symbol> symbols = new HashSet<>();
    for (DependentJoin dependent : joins) {
      symbols.addAll(
          Exprs.symbols(
              Plans.concat(
                  List.of(dependent.join().condition()), dependent.parameters().values())));
    }
    return symbols;
  }

  /**
   * Binds a part of a CASE. For a row that does not reach it, its subqueries get NULL parameters
   * and no partner, so they do not fail on values that the CASE has ruled out.
   */
  Expr onlyWhere(Supplier<Expr> reached, Supplier<Expr> bind) {
    int first = joins.size();
    Expr bound = bind.get();
    for (int i = first; i < joins.size(); i++) {
      joins.set(i, guarded(joins.get(i), reached.get()));
    }
    return bound;
  }

  private static DependentJoin guarded(DependentJoin dependent, Expr reached) {
    Map<Symbol, Expr> parameters = new LinkedHashMap<>(dependent.parameters());
    if (Exprs.isTrue(reached)
        || parameters.keySet().stream().anyMatch(parameter -> parameter.type().isElement())) {
      return dependent;
    }
    parameters.replaceAll((parameter, value) -> Functions.call("if", reached, value, Literal.NULL));
    Join join = dependent.join();
    return new DependentJoin(
        join.style() == Style.SINGLE
            ? Join.on(
                Style.SINGLE,
                join.left(),
                join.right(),
                Exprs.and(
                    Plans.concat(Exprs.conjuncts(reached), Exprs.conjuncts(join.condition()))))
            : join,
        parameters);
  }

  PlanNode attach(PlanNode rows) {
    return attach(rows, UnaryOperator.identity());
  }

  /** Joins them to the rows, in whose terms the rewrite puts what they read. */
  PlanNode attach(PlanNode rows, UnaryOperator<Expr> rewrite) {
    PlanNode plan = rows;
    for (DependentJoin dependent : joins) {
      Join join = dependent.join();
      Map<Symbol, Expr> parameters = new LinkedHashMap<>(dependent.parameters());
      parameters.replaceAll((parameter, value) -> rewrite.apply(value));
      plan =
          new DependentJoin(
              new Join(
                  join.style(),
                  plan,
                  join.right(),
                  List.of(),
                  rewrite.apply(join.condition()),
                  join.mark()),
              parameters);
    }
    return plan;
  }

  Expr scalar(Query query, Position at) {
    Outer outer = new Outer(binder, query);
    Rows rows = bind(query, outer, 1, at);
    add(outer, Style.SINGLE, rows.plan(), Literal.TRUE, null);
    return rows.symbols().get(0);
  }

  Expr exists(Query query) {
    Outer outer = new Outer(binder, query);
    return hasRow(
        outer, QueryBinder.bind(binder.context().inside(outer), query).plan(), Literal.TRUE);
  }

  /**
   * TRUE if the comparison holds for some row, otherwise NULL if it is unknown for some, otherwise
   * FALSE. Where only truth counts, the search for unknowns is left out.
   */
  Expr any(List<Expr> operands, Expression.AnyOf any, boolean onlyTruthCounts) {
    Outer outer = new Outer(binder, any.query());
    Rows rows = bind(any.query(), outer, operands.size(), any.at());
    List<Expr> comparisons = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      comparisons.add(Functions.call(any.comparison(), operands.get(i), rows.symbols().get(i)));
    }
    if (operands.size() > 1 && !any.comparison().equals("=")) {
      throw Errors.unsupported(
          any.at(), "comparing several columns with ANY or ALL", "Use EXISTS.");
    }
    Expr found = hasRow(outer, rows.plan(), Exprs.and(comparisons));
    if (onlyTruthCounts) {
      return found;
    }
    Expr unknown =
        operands.size() == 1
            ? meetsNull(outer, rows, operands.get(0))
            : hasRow(outer, rows.plan(), Functions.call("is null", Exprs.and(comparisons)));
    return new Case(
        List.of(found, Literal.TRUE, unknown, new Literal(null, Type.BOOLEAN), Literal.FALSE),
        Type.BOOLEAN);
  }

  /** The value that rows of a vertex and a value hold for this vertex, or NULL. */
  Expr lookUp(Rows pairs, Expr vertex) {
    add(
        new Outer(binder.scope()),
        Style.SINGLE,
        pairs.plan(),
        Functions.call("=", vertex, pairs.symbols().get(0)),
        null);
    return pairs.symbols().get(1);
  }

  private Expr meetsNull(Outer outer, Rows rows, Expr operand) {
    Symbol all = new Symbol("rows", Type.BIGINT);
    Symbol known = new Symbol("known", Type.BIGINT);
    List<AggregateCall> counts =
        List.of(
            AggregateCall.of(all, "count", List.of()),
            AggregateCall.of(known, "count", List.of(rows.symbols().get(0))));
    add(outer, Style.SINGLE, new Aggregate(rows.plan(), List.of(), counts), Literal.TRUE, null);
    return Exprs.or(
        List.of(
            Functions.call("<", known, all),
            Exprs.and(
                List.of(
                    Functions.call(">", all, Literal.of(0)), Functions.call("is null", operand)))));
  }

  private Expr hasRow(Outer outer, PlanNode rows, Expr condition) {
    Symbol mark = new Symbol("exists", Type.BOOLEAN);
    add(outer, Style.MARK, rows, condition, mark);
    return mark;
  }

  /** The columns get symbols of their own, since the query may give back one of its parameters. */
  private Rows bind(Query query, Outer outer, int width, Position at) {
    Rows rows = QueryBinder.bind(binder.context().inside(outer), query);
    if (rows.columns().size() != width) {
      throw Errors.invalid(
          at,
          "this subquery must give "
              + Errors.columns(width)
              + " but gives "
              + rows.columns().size());
    }
    return Rows.of(rows.project(rows.symbols()));
  }

  private void add(Outer outer, Style style, PlanNode rows, Expr condition, @Nullable Symbol mark) {
    joins.add(outer.join(new Join(style, Values.oneRow(), rows, List.of(), condition, mark)));
  }
}
