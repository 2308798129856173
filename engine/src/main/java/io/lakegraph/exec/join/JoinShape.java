package io.lakegraph.exec.join;

import io.lakegraph.exec.batch.Projection;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.plan.Join;
import io.lakegraph.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/**
 * What a join reads and writes. The batches of each side hold its keys, then those of its columns
 * that the condition or the output needs.
 */
public record JoinShape(Join node, List<Symbol> left, List<Symbol> right, List<Symbol> outputs) {
  public static JoinShape of(Join node, List<Symbol> outputs) {
    List<Expr> used = Plans.concat(outputs, List.of(node.condition()));
    return new JoinShape(
        node,
        Projection.read(used, node.left().outputs()),
        Projection.read(used, node.right().outputs()),
        outputs);
  }

  public List<Expr> leftColumns() {
    return columns(true, left);
  }

  public List<Expr> rightColumns() {
    return columns(false, right);
  }

  private List<Expr> columns(boolean isLeft, List<Symbol> others) {
    List<Expr> columns = new ArrayList<>();
    for (Join.Key key : node.keys()) {
      columns.add(isLeft ? key.left() : key.right());
    }
    columns.addAll(others);
    return columns;
  }

  int keyCount() {
    return node.keys().size();
  }

  Join.Style style() {
    return node.style();
  }

  boolean hasCondition() {
    return !Exprs.isTrue(node.condition());
  }

  /** Whether all that matters of the right side is which keys it has. */
  boolean needsOnlyKeys() {
    return !style().hasRightColumns() && !hasCondition();
  }

  boolean keepsUnmatchedLeft() {
    return style() != Join.Style.INNER && style() != Join.Style.RIGHT && style() != Join.Style.SEMI;
  }

  boolean keepsUnmatchedRight() {
    return style() == Join.Style.RIGHT || style() == Join.Style.FULL;
  }

  /** Whether it matters which left rows have found a partner. */
  boolean tracksLeft() {
    return keepsUnmatchedLeft() || style() == Join.Style.SEMI;
  }
}
