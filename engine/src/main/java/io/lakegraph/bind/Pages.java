package io.lakegraph.bind;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Literal;
import io.lakegraph.plan.Limit;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Sort;
import io.lakegraph.plan.SortKey;
import io.lakegraph.sql.Expression;
import io.lakegraph.sql.Query;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds ORDER BY, OFFSET and LIMIT. */
final class Pages {
  private Pages() {}

  /** Sorts and cuts rows by the values that the paging's ORDER BY items were bound to. */
  static PlanNode of(Context context, PlanNode rows, List<Expr> order, Query.Paging paging) {
    Limit cut =
        new Limit(
            rows,
            rowCount(context, paging.offset(), 0),
            rowCount(context, paging.limit(), Limit.ALL));
    if (order.isEmpty()) {
      return paging.cutsRows() ? cut : rows;
    }
    Computed computed = new Computed(rows.outputs());
    List<SortKey> keys = new ArrayList<>();
    for (int i = 0; i < order.size(); i++) {
      keys.addAll(computed.sortKeys(context, order.get(i), paging.order().get(i)));
    }
    return new Sort(computed.addTo(rows), keys, cut.offset(), cut.end());
  }

  private static long rowCount(Context context, @Nullable Expression written, long otherwise) {
    if (written == null) {
      return otherwise;
    }
    Literal count = ExpressionBinder.constant(context, written);
    if (count.type().isInteger() && count.value() instanceof Long rows && rows >= 0) {
      return rows;
    }
    throw Errors.invalid(
        written.at(), "a number of rows must be a BIGINT of 0 or more, and this is " + count);
  }
}
