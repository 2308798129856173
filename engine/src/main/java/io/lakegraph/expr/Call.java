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

  // Written out because a record's own methods are linked at first use, which slows a cold start.
  @Override
  public boolean equals(Object other) {
    return other instanceof Call that
        && function.equals(that.function)
        && arguments.equals(that.arguments)
        && type.equals(that.type);
  }

  @Override
  public int hashCode() {
    return 31 * function.name().hashCode() + arguments.hashCode();
  }

  @Override
  public String toString() {
    return function.describe(arguments);
  }
}
