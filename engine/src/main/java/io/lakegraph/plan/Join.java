package io.lakegraph.plan;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the rows whose keys are equal and that meet the condition. The right side is held in a hash
 * table and the left streams past it; with no keys, every pair is tried.
 *
 * @param mark the column that a MARK join adds
 */
public record Join(
    Style style,
    PlanNode left,
    PlanNode right,
    List<Key> keys,
    Expr condition,
    @Nullable Symbol mark)
    implements PlanNode {
  /** Which rows come out. */
  public enum Style {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    /** As LEFT, but a second partner is an error: a scalar subquery. */
    SINGLE,
    /** The left rows that have a partner. */
    SEMI,
    /** The left rows that have none. */
    ANTI,
    /** Every left row, with TRUE or FALSE for whether it has a partner. */
    MARK;

    public boolean hasRightColumns() {
      return this != SEMI && this != ANTI && this != MARK;
    }
  }

  /** Two expressions of one layout, one on each side. NULL equals NULL only if it says so. */
  public record Key(Expr left, Expr right, boolean nullsMatch) {
    @Override
    public String toString() {
      return left + (nullsMatch ? " <=> " : " = ") + right;
    }
  }

  /** A join whose keys the optimizer has yet to find in the condition. */
  public static Join on(Style style, PlanNode left, PlanNode right, Expr condition) {
    return new Join(style, left, right, List.of(), condition, null);
  }

  @Override
  public List<Symbol> outputs() {
    if (mark != null) {
      return Plans.concat(left.outputs(), List.of(mark));
    }
    return style.hasRightColumns() ? Plans.concat(left.outputs(), right.outputs()) : left.outputs();
  }

  @Override
  public List<PlanNode> inputs() {
    return List.of(left, right);
  }

  @Override
  public PlanNode withInputs(List<PlanNode> inputs) {
    return new Join(style, inputs.get(0), inputs.get(1), keys, condition, mark);
  }

  @Override
  public String describe() {
    return "Join "
        + style
        + (keys.isEmpty() ? "" : " on " + Plans.listed(keys))
        + (Exprs.isTrue(condition) ? "" : " where " + condition);
  }
}
