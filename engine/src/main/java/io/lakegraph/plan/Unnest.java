package io.lakegraph.plan;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Symbol;
import java.util.List;

/**
 * Repeats each row for every element of an array; an empty or NULL array gives no row.
 *
 * @param ordinal a BIGINT column that counts the elements from 1
 */
public record Unnest(PlanNode input, Expr array, Symbol element, Symbol ordinal)
    implements UnaryNode {
  @Override
  public List<Symbol> outputs() {
    return Plans.concat(input.outputs(), List.of(element, ordinal));
  }

  @Override
  public PlanNode withInput(PlanNode newInput) {
    return new Unnest(newInput, array, element, ordinal);
  }

  @Override
  public String describe() {
    return "Unnest " + array;
  }
}
