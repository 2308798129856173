package io.lakegraph.expr;

import io.lakegraph.data.Type;
import java.util.List;
import java.util.stream.Collectors;

/** AND or OR in three-valued logic. A term is evaluated only for rows that are still undecided. */
public record Logical(boolean isAnd, List<Expr> children) implements Expr {
  @Override
  public Type type() {
    return Type.BOOLEAN;
  }

  @Override
  public Expr withChildren(List<Expr> newChildren) {
    return new Logical(isAnd, newChildren);
  }

  @Override
  public String toString() {
    return children.stream()
        .map(Expr::toString)
        .collect(Collectors.joining(isAnd ? " AND " : " OR ", "(", ")"));
  }
}
