package io.lakegraph.plan;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Symbol;
import java.util.List;

/** Rows written in the statement. Their expressions read no symbols. */
public record Values(List<Symbol> outputs, List<List<Expr>> rows) implements LeafNode {
  /** One row with no columns: what a query without FROM reads. */
  public static Values oneRow() {
    return new Values(List.of(), List.of(List.of()));
  }

  @Override
  public String describe() {
    return "Values " + rows.size() + (rows.size() == 1 ? " row" : " rows");
  }
}
