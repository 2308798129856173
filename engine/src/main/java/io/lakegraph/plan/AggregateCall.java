package io.lakegraph.plan;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One aggregate of an {@link Aggregate} or a {@link Window}.
 *
 * @param function the name in lower case; {@code count} with no arguments counts rows
 * @param arguments of the types that the function takes
 * @param filter which rows take part
 * @param order the order in which a function such as {@code array_agg} sees its rows
 */
public record AggregateCall(
    Symbol output,
    String function,
    List<Expr> arguments,
    boolean distinct,
    Expr filter,
    List<SortKey> order) {
  public static AggregateCall of(Symbol output, String function, List<Expr> arguments) {
    return new AggregateCall(output, function, arguments, false, Literal.TRUE, List.of());
  }

  /** The same call with its arguments and filter rewritten. */
  public AggregateCall rewritten(UnaryOperator<Expr> rewrite) {
    return new AggregateCall(
        output,
        function,
        arguments.stream().map(rewrite).toList(),
        distinct,
        rewrite.apply(filter),
        order);
  }

  /** Everything it evaluates on its input. */
  public List<Expr> expressions() {
    List<Expr> all = Plans.concat(arguments, List.of(filter));
    order.forEach(key -> all.add(key.symbol()));
    return all;
  }

  @Override
  public String toString() {
    return function
        + "("
        + (distinct ? "DISTINCT " : "")
        + Plans.listed(arguments)
        + ")"
        + (Exprs.isTrue(filter) ? "" : " FILTER " + filter);
  }
}
