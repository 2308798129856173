package io.lakegraph.exec.batch;

import io.lakegraph.data.Batch;
import io.lakegraph.data.RowSelection;
import io.lakegraph.expr.Evaluator;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a batch that meet a condition. For one thread. */
public final class Selector {
  private final @Nullable Evaluator condition;
  private int[] rows = {};

  public Selector(Expr condition, List<Symbol> layout) {
    this.condition = Exprs.isTrue(condition) ? null : Evaluator.compile(condition, layout);
  }

  /** The selection is valid until the next call. */
  public RowSelection select(Batch batch) {
    if (condition == null) {
      return RowSelection.all(batch.size());
    }
    if (rows.length < batch.size()) {
      rows = new int[batch.size()];
    }
    return RowSelection.of(rows, condition.select(batch, rows), batch.size());
  }
}
