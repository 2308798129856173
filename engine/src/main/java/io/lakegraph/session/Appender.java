package io.lakegraph.session;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Cast;
import io.lakegraph.expr.Casts;
import io.lakegraph.expr.JavaValues;
import io.lakegraph.plan.Plans;
import io.lakegraph.sql.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gathers vertices or edges of one label, and writes them as one INSERT. Until {@link #commit()}
 * they are held in memory and nothing is locked, so an appender that is dropped has no effect.
 */
public final class Appender {
  private static final int ROWS_PER_BATCH = 1 << 16;

  private final List<Field> columns;
  private final Function<Query, String> insert;
  private final List<Batch> batches = new ArrayList<>();
  private final VectorBuilder[] pending;
  private final @Nullable Object[] converted;

  Appender(List<Field> columns, Function<Query, String> insert) {
    this.columns = columns;
    this.insert = insert;
    this.pending = new VectorBuilder[columns.size()];
    this.converted = new Object[columns.size()];
    startBatch();
  }

  /** The label's columns, in the order in which rows give them. */
  public List<Field> columns() {
    return columns;
  }

  /** Adds one element. If a value does not fit its column, this fails and adds nothing. */
  public void add(@Nullable Object... values) {
    checkWidth(values.length);
    for (int i = 0; i < values.length; i++) {
      converted[i] = JavaValues.stored(values[i], columns.get(i));
    }
    for (int i = 0; i < values.length; i++) {
      pending[i].add(converted[i]);
    }
    if (pending[0].size() == ROWS_PER_BATCH) {
      endBatch();
    }
  }

  /**
   * Adds an element for each row, with no boxing. The batch's arrays must not change afterwards.
   */
  public void addBatch(Batch batch) {
    checkWidth(batch.columnCount());
    Vector[] vectors = new Vector[columns.size()];
    Arrays.setAll(
        vectors,
        i ->
            Casts.convert(
                batch.column(i), columns.get(i).type(), Cast.Mode.ASSIGN, columns.get(i).name()));
    endBatch();
    batches.add(new Batch(batch.size(), vectors));
  }

  /** Writes what was added, atomically, and returns the summary. The appender is then empty. */
  public String commit() {
    endBatch();
    String summary = insert.apply(new Query.Given(new BatchSource(columns, List.copyOf(batches))));
    batches.clear();
    return summary;
  }

  private void checkWidth(int width) {
    if (width != columns.size()) {
      throw new LakegraphException(
          ErrorCode.INVALID_VALUE,
          width + " values were given for the columns " + Plans.listed(Field.names(columns)));
    }
  }

  private void endBatch() {
    if (pending[0].size() > 0) {
      batches.add(
          new Batch(
              pending[0].size(),
              Arrays.stream(pending).map(VectorBuilder::build).toArray(Vector[]::new)));
      startBatch();
    }
  }

  private void startBatch() {
    Arrays.setAll(pending, i -> new VectorBuilder(columns.get(i).type(), 0));
  }
}
