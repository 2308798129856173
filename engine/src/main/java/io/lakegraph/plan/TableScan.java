package io.lakegraph.plan;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.connector.TableSource;
import io.lakegraph.expr.Symbol;
import java.util.List;

/** Reads a table; each output is the source's column at the same position in {@code columns}. */
public record TableScan(
    String table,
    TableSource source,
    List<Symbol> outputs,
    List<String> columns,
    List<ColumnFilter> filters)
    implements LeafNode {
  @Override
  public String describe() {
    List<String> filtered = filters.stream().map(ColumnFilter::column).distinct().toList();
    return "TableScan "
        + table
        + " ("
        + Plans.listed(columns)
        + ")"
        + (filtered.isEmpty() ? "" : " skipping by " + Plans.listed(filtered));
  }
}
