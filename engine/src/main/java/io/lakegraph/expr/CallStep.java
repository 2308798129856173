package io.lakegraph.expr;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Vector;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.graph.table.Column;
import org.jspecify.annotations.Nullable;

/** Runs a function's kernel on the values of its arguments. */
final class CallStep extends Step {
  private final Call call;
  private final ScalarFunction.Kernel kernel;
  private final Step[] arguments;
  private final boolean readsOnlyColumns;
  private final @Nullable DictionaryFilter byDictionary;
  private int[] positions = {};

  CallStep(Call call, ScalarFunction.Kernel kernel, Step[] arguments) {
    this.call = call;
    this.kernel = kernel;
    this.arguments = arguments;
    boolean onlyColumns = true;
    for (Step argument : arguments) {
      onlyColumns &= argument instanceof Column || argument instanceof Constant;
    }
    readsOnlyColumns = onlyColumns;
    byDictionary = DictionaryFilter.of(call, kernel, arguments);
  }

  @Override
  Vector evaluate(Batch batch, int[] rows, int count) {
    Vector[] values = argumentValues(batch, rows, count);
    try {
      return kernel.apply(values, count);
    } catch (LakegraphException e) {
      throw e.code() == ErrorCode.CANCELLED ? e : within(call, e);
    }
  }

  @Override
  int select(Batch batch, int[] rows, int count, int[] out) {
    if (!(kernel instanceof Condition condition)) {
      return super.select(batch, rows, count, out);
    }
    int passed = byDictionary == null ? -1 : byDictionary.select(batch, rows, count, out);
    if (passed >= 0) {
      return passed;
    }
    if (readsOnlyColumns || count == batch.size()) {
      Vector[] whole = argumentValues(batch, Rows.all(batch.size()), batch.size());
      return condition.select(whole, rows, count, out);
    }
    if (positions.length < count) {
      positions = new int[batch.size()];
    }
    Vector[] values = argumentValues(batch, rows, count);
    int kept = condition.select(values, Rows.all(count), count, positions);
    for (int i = 0; i < kept; i++) {
      out[i] = rows[positions[i]];
    }
    return kept;
  }

  private Vector[] argumentValues(Batch batch, int[] rows, int count) {
    Vector[] values = new Vector[arguments.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = arguments[i].evaluate(batch, rows, count);
    }
    return values;
  }
}
