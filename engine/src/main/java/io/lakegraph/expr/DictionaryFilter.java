package io.lakegraph.expr;

import io.lakegraph.data.Batch;
import io.lakegraph.data.BytesVector;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Vector;
import org.jspecify.annotations.Nullable;

/** Tests coded text against constants once for each dictionary entry, instead of for each row. */
final class DictionaryFilter {
  /** Testing a larger dictionary could cost more than the batches that share it save. */
  private static final int MOST_ENTRIES_PER_ROW = 4;

  private final Condition condition;
  private final Step[] arguments;
  private @Nullable BytesVector dictionary;
  private byte[] passes = {};

  private DictionaryFilter(Condition condition, Step[] arguments) {
    this.condition = condition;
    this.arguments = arguments;
  }

  /** Null unless the call is a condition on a column of text, then constants. */
  static @Nullable DictionaryFilter of(Call call, ScalarFunction.Kernel kernel, Step[] arguments) {
    boolean applies =
        arguments.length > 0
            && arguments[0] instanceof Step.Column
            && call.arguments().get(0).type().layout() == Kind.Layout.BYTES
            && call.function().isDeterministic();
    for (int i = 1; i < arguments.length; i++) {
      applies &= arguments[i] instanceof Step.Constant;
    }
    return applies && kernel instanceof Condition condition
        ? new DictionaryFilter(condition, arguments)
        : null;
  }

  /** As {@link Step#select}, or -1 if this batch's text has no dictionary that is worth testing. */
  int select(Batch batch, int[] rows, int count, int[] out) {
    Vector text = arguments[0].evaluate(batch, Rows.all(batch.size()), batch.size());
    BytesVector.Coding coding = ((BytesVector) text).coding();
    if (coding == null) {
      return -1;
    }
    if (!coding.dictionary().equals(dictionary)) {
      if (coding.dictionary().size() > (long) MOST_ENTRIES_PER_ROW * count) {
        return -1;
      }
      test(coding.dictionary());
    }
    int[] codes = coding.codes();
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      out[kept] = row;
      kept += text.isNull(row) ? 0 : passes[codes[row]];
    }
    return kept;
  }

  private void test(BytesVector entries) {
    int size = entries.size();
    Vector[] values = new Vector[arguments.length];
    values[0] = entries;
    for (int i = 1; i < values.length; i++) {
      values[i] = arguments[i].evaluate(new Batch(size), Rows.all(size), size);
    }
    int[] passing = new int[size];
    int count = condition.select(values, Rows.all(size), size, passing);
    passes = new byte[size];
    for (int i = 0; i < count; i++) {
      passes[passing[i]] = 1;
    }
    dictionary = entries;
  }
}
