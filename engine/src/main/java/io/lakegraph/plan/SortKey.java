package io.lakegraph.plan;

import io.lakegraph.expr.Symbol;

/** One column of an ORDER BY. */
public record SortKey(Symbol symbol, boolean descending, boolean nullsFirst) {
  @Override
  public String toString() {
    return symbol + (descending ? " DESC" : "");
  }
}
