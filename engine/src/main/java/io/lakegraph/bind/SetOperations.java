package io.lakegraph.bind;

import io.lakegraph.data.Type;
import io.lakegraph.error.Position;
import io.lakegraph.expr.Casts;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.plan.Aggregate;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.plan.Join;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.UnionAll;
import io.lakegraph.plan.Window;
import io.lakegraph.sql.Name;
import io.lakegraph.sql.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Binds UNION, INTERSECT and EXCEPT. */
final class SetOperations {
  private SetOperations() {}

  static Rows bind(Context context, Query.SetOperation operation) {
    Name operator = operation.operator();
    List<PlanNode> operands =
        aligned(
            operation.operands().stream()
                .map(operand -> QueryBinder.bind(context, operand))
                .toList(),
            operator);
    if (operator.is("union")) {
      return Rows.of(union(operands, !operation.all()));
    }
    List<Symbol> columns = operands.get(0).outputs();
    PlanNode left =
        operation.all() ? numbered(operands.get(0)) : Aggregate.distinct(operands.get(0), columns);
    PlanNode right = operation.all() ? numbered(operands.get(1)) : operands.get(1);
    List<Join.Key> keys = new ArrayList<>();
    for (int i = 0; i < left.outputs().size(); i++) {
      keys.add(new Join.Key(left.outputs().get(i), right.outputs().get(i), true));
    }
    Join.Style style = operator.is("intersect") ? Join.Style.SEMI : Join.Style.ANTI;
    return Rows.of(Plans.select(new Join(style, left, right, keys, Literal.TRUE, null), columns));
  }

  static PlanNode union(List<PlanNode> operands, boolean distinct) {
    PlanNode all =
        new UnionAll(operands, operands.get(0).outputs().stream().map(Symbol::copy).toList());
    return distinct ? Aggregate.distinct(all, all.outputs()) : all;
  }

  /** Numbering equal rows makes a set of a bag. */
  private static PlanNode numbered(PlanNode rows) {
    AggregateCall number =
        AggregateCall.of(new Symbol("copy", Type.BIGINT), "row_number", List.of());
    return new Window(rows, rows.outputs(), List.of(), Window.Frame.DEFAULT, List.of(number));
  }

  /** Plans whose columns have, position by position, one type. */
  static List<PlanNode> aligned(List<Rows> operands, Name operator) {
    int width = operands.get(0).columns().size();
    List<List<Expr>> values = new ArrayList<>();
    for (Rows operand : operands) {
      if (operand.columns().size() != width) {
        throw Errors.invalid(
            operator.at(),
            "one side of "
                + operator
                + " has "
                + Errors.columns(width)
                + " and another has "
                + operand.columns().size());
      }
      if (operand.columns().stream().anyMatch(column -> !column.overlay().isEmpty())) {
        throw Errors.unsupported(
            operator.at(),
            operator + " of an element with LET properties",
            "Return the properties as columns.");
      }
      values.add(new ArrayList<>(operand.symbols()));
    }
    for (int i = 0; i < width; i++) {
      unifyColumn(values, i, operator.at());
    }
    return IntStream.range(0, operands.size())
        .mapToObj(i -> operands.get(i).project(values.get(i)))
        .toList();
  }

  /** Converts one column of the rows, in place, to the type that all its values share. */
  static Type unifyColumn(List<List<Expr>> rows, int column, Position at) {
    List<Expr> unified =
        Errors.at(at, () -> Casts.unify(rows.stream().map(row -> row.get(column)).toList()));
    for (int i = 0; i < rows.size(); i++) {
      rows.get(i).set(column, unified.get(i));
    }
    return unified.get(0).type();
  }
}
