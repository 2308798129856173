package io.lakegraph.expr;

import io.lakegraph.data.Type;
import java.util.List;

/** A function or an operator, on arguments that already have the types it takes. */
public record Call(ScalarFunction function, List<Expr> arguments, Type type) implements Expr {
  @Override
  public List<Expr> children() {
    return arguments;
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new Call(function, children, type);
  }

  /** Whether this calls the function or operator of that name, such as "=". */
  public boolean is(String name) {
    return function.name().equals(name);
  }

  @Override
  public String toString() {
    return function.describe(arguments);
  }
}
