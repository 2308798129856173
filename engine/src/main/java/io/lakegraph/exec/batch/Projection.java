package io.lakegraph.exec.batch;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.expr.Evaluator;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Relay;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** Computes several expressions over a batch. For one thread. */
public final class Projection {
  private final Evaluator[] evaluators;

  public Projection(List<? extends Expr> expressions, List<Symbol> layout) {
    evaluators = new Evaluator[expressions.size()];
    for (int i = 0; i < evaluators.length; i++) {
      evaluators[i] = Evaluator.compile(expressions.get(i), layout);
    }
  }

  /** The flow with the expressions as its columns. */
  public static Flow of(Flow input, List<Symbol> layout, List<? extends Expr> expressions) {
    return layout.equals(expressions)
        ? input
        : Relay.map(input, () -> new Projection(expressions, layout)::batch);
  }

  /** Where each of the symbols is in the layout, or -1. */
  public static int[] positions(List<Symbol> symbols, List<Symbol> layout) {
    int[] positions = new int[symbols.size()];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = layout.indexOf(symbols.get(i));
    }
    return positions;
  }

  /** Those of the layout's symbols that the expressions read, in the layout's order. */
  public static List<Symbol> read(Collection<? extends Expr> expressions, List<Symbol> layout) {
    Set<Symbol> read = Exprs.symbols(expressions);
    List<Symbol> kept = new ArrayList<>();
    for (Symbol symbol : layout) {
      if (read.remove(symbol)) {
        kept.add(symbol);
      }
    }
    return kept;
  }

  public static List<Type> types(List<? extends Expr> expressions) {
    List<Type> types = new ArrayList<>(expressions.size());
    for (Expr expression : expressions) {
      types.add(expression.type());
    }
    return types;
  }

  public Vector[] columns(Batch batch) {
    Vector[] columns = new Vector[evaluators.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = evaluators[i].evaluate(batch);
    }
    return columns;
  }

  public Batch batch(Batch batch) {
    return new Batch(batch.size(), columns(batch));
  }
}
