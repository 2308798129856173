package io.lakegraph.expr;

import io.lakegraph.data.Type;
import java.util.List;

/**
 * The result beside the first condition that is true. Only that result is evaluated.
 *
 * @param children a condition and its result, any number of times, then the result otherwise
 */
public record Case(List<Expr> children, Type type) implements Expr {
  @Override
  public Expr withChildren(List<Expr> newChildren) {
    return new Case(newChildren, type);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("CASE");
    for (int i = 0; i + 1 < children.size(); i += 2) {
      text.append(" WHEN ").append(children.get(i)).append(" THEN ").append(children.get(i + 1));
    }
    return text + " ELSE " + children.get(children.size() - 1) + " END";
  }
}
