package io.lakegraph.expr;

import io.lakegraph.data.Type;
import java.util.List;

/** A typed expression whose names are resolved. Equal expressions compute the same values. */
public sealed interface Expr permits Symbol, Literal, Call, Cast, Case, Logical {
  Type type();

  default List<Expr> children() {
    return List.of();
  }

  /** The same expression over other children, as many as {@link #children()} gives. */
  default Expr withChildren(List<Expr> children) {
    return this;
  }
}
