package io.lakegraph.match.path;

import io.lakegraph.data.Batch;
import io.lakegraph.data.DoubleVector;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.expr.Evaluator;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates the conditions and costs of moves, on a batch of new nodes at a time. */
final class MoveEvaluator {
  private final PathQuery query;
  private final PathTree tree;
  private final @Nullable Compiled[] conditions;
  private final @Nullable Compiled[] costs;
  private int[] selected = {};

  private record Compiled(Evaluator evaluator, List<Symbol> layout) {}

  MoveEvaluator(PathQuery query, PathTree tree) {
    this.query = query;
    this.tree = tree;
    conditions = new Compiled[query.automaton.moveCount()];
    costs = new Compiled[conditions.length];
    for (int move = 0; move < conditions.length; move++) {
      conditions[move] = compile(query.automaton.move(move).condition());
      costs[move] = compile(query.automaton.move(move).cost());
    }
  }

  private static @Nullable Compiled compile(@Nullable Expr expr) {
    if (expr == null) {
      return null;
    }
    List<Symbol> layout = List.copyOf(Exprs.symbols(expr));
    return new Compiled(Evaluator.compile(expr, layout), layout);
  }

  /**
   * Tests the nodes from {@code first} on, which all made this move.
   *
   * @return whether each passes, or null if all do
   */
  boolean @Nullable [] test(int move, int first) {
    Compiled condition = conditions[move];
    int count = tree.size() - first;
    if (condition == null || count == 0) {
      return null;
    }
    if (selected.length < count) {
      selected = new int[count];
    }
    int passed = condition.evaluator().select(batch(condition.layout(), first), selected);
    if (passed == count) {
      return null;
    }
    boolean[] passes = new boolean[count];
    for (int i = 0; i < passed; i++) {
      passes[selected[i]] = true;
    }
    return passes;
  }

  /** Drops the nodes from {@code first} on that fail the move's condition, and prices the rest. */
  void finish(int move, int first) {
    boolean[] passes = test(move, first);
    if (passes != null) {
      tree.retain(first, passes);
    }
    Compiled cost = costs[move];
    if (cost == null || tree.size() == first) {
      return;
    }
    DoubleVector values = (DoubleVector) cost.evaluator().evaluate(batch(cost.layout(), first));
    for (int node = first; node < tree.size(); node++) {
      if (!Costs.isValid(values, node - first, query.weighted)) {
        throw Costs.invalid(query.graph, tree.edge(node), values.get(node - first));
      }
      tree.setStepCost(node, values.values()[node - first]);
    }
  }

  private Batch batch(List<Symbol> layout, int first) {
    int count = tree.size() - first;
    Vector[] columns = new Vector[layout.size()];
    for (int column = 0; column < columns.length; column++) {
      int inputColumn = query.inputs.indexOf(layout.get(column));
      columns[column] =
          inputColumn >= 0
              ? fromInput(inputColumn, first, count)
              : fromSlot(layout.get(column), first, count);
    }
    return new Batch(count, columns);
  }

  private Vector fromInput(int column, int first, int count) {
    int[] rows = new int[count];
    for (int i = 0; i < count; i++) {
      rows[i] = tree.row(first + i);
    }
    return tree.input().column(column).gather(rows, count);
  }

  private Vector fromSlot(Symbol symbol, int first, int count) {
    int slot = query.automaton.slots().indexOf(symbol);
    long[] values = new long[count];
    for (int i = 0; i < count; i++) {
      values[i] = tree.slot(first + i, slot);
    }
    return elements(symbol.type(), values, count);
  }

  /** The values of slots as a vector, with NULL for empty ones. Takes the array over. */
  static Vector elements(Type type, long[] values, int count) {
    boolean[] nulls = null;
    for (int i = 0; i < count; i++) {
      if (values[i] == PathTree.NONE) {
        nulls = nulls == null ? new boolean[count] : nulls;
        nulls[i] = true;
        values[i] = 0;
      }
    }
    return new LongVector(type, values, count, nulls);
  }
}
