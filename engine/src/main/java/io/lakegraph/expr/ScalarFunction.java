package io.lakegraph.expr;

import io.lakegraph.data.Vector;
import java.util.List;
import java.util.stream.Collectors;

/** Computes one value for each row. Built-in ones exist once, so that equal calls are equal. */
public interface ScalarFunction {
  /** The work of one call on one thread, which may keep state such as a compiled pattern. */
  @FunctionalInterface
  interface Kernel {
    Vector apply(Vector[] arguments, int rows);
  }

  /** In lower case; an operator's name is its sign. */
  String name();

  /** Makes a kernel, which may specialise on the call's types and literal arguments. */
  Kernel kernel(Call call);

  /**
   * False if the same arguments can give another value, so that calls cannot be moved or merged.
   */
  default boolean isDeterministic() {
    return true;
  }

  /** The call as a plan shows it. */
  default String describe(List<Expr> arguments) {
    return arguments.stream()
        .map(Expr::toString)
        .collect(Collectors.joining(", ", name() + "(", ")"));
  }
}
