package io.lakegraph.expr;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes an expression a batch at a time. It keeps state, so each thread compiles its own. */
public final class Evaluator {
  private final Step root;
  private int[] passing = {};

  private Evaluator(Step root) {
    this.root = root;
  }

  /** The layout says which symbol each column of a batch holds. */
  public static Evaluator compile(Expr expr, List<Symbol> layout) {
    return new Evaluator(step(expr, layout));
  }

  /** The boxed value of an expression that reads no symbol. */
  public static @Nullable Object constant(Expr expr) {
    return expr instanceof Literal literal
        ? literal.value()
        : compile(expr, List.of()).evaluate(new Batch(1)).get(0);
  }

  public Vector evaluate(Batch batch) {
    return root.evaluate(batch, Rows.all(batch.size()), batch.size());
  }

  /** The rows for which a condition is TRUE; the batch itself if that is all of them. */
  public Batch filter(Batch batch) {
    if (passing.length < batch.size()) {
      passing = new int[batch.size()];
    }
    int count = select(batch, passing);
    return count == batch.size() ? batch : batch.gather(passing, count);
  }

  /**
   * Writes the rows for which a condition is TRUE, in order, and counts them.
   *
   * @param rowsOut at least as long as the batch
   */
  public int select(Batch batch, int[] rowsOut) {
    return root.select(batch, Rows.all(batch.size()), batch.size(), rowsOut);
  }

  private static Step step(Expr expr, List<Symbol> layout) {
    if (expr instanceof Symbol symbol) {
      int index = layout.indexOf(symbol);
      if (index < 0) {
        throw new IllegalArgumentException("symbol " + symbol + " is not among " + layout);
      }
      return new Step.Column(index);
    }
    if (expr instanceof Literal literal) {
      return new Step.Constant(literal);
    }
    if (expr instanceof Cast cast) {
      return new Step.Convert(cast, step(cast.operand(), layout));
    }
    if (expr instanceof Logical logical) {
      return new LogicalStep(logical.isAnd(), steps(logical.children(), layout));
    }
    if (expr instanceof Call call && !call.is("coalesce")) {
      ScalarFunction.Kernel kernel = call.function().kernel(call);
      int read = Math.min(kernel.argumentsRead(), call.arguments().size());
      return new CallStep(call, kernel, steps(call.arguments().subList(0, read), layout));
    }
    return new ChoiceStep(expr.type(), steps(expr.children(), layout), expr instanceof Call);
  }

  private static Step[] steps(List<Expr> exprs, List<Symbol> layout) {
    Step[] steps = new Step[exprs.size()];
    for (int i = 0; i < steps.length; i++) {
      steps[i] = step(exprs.get(i), layout);
    }
    return steps;
  }
}
