package io.lakegraph.session;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.error.LakegraphException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One row of a result. Columns are found by position, from 0, or by name in any letter case. */
public final class Row {
  private final List<Field> columns;
  private final Batch batch;
  private final int row;

  /** Hands a result to an action, row by row. */
  static final class Handler implements ResultHandler {
    private final Consumer<Row> action;
    private List<Field> columns = List.of();

    Handler(Consumer<Row> action) {
      this.action = action;
    }

    @Override
    public void start(List<Field> fields) {
      columns = fields;
    }

    @Override
    public boolean accept(Batch batch) {
      for (int row = 0; row < batch.size(); row++) {
        action.accept(new Row(columns, batch, row));
      }
      return true;
    }
  }

  private Row(List<Field> columns, Batch batch, int row) {
    this.columns = columns;
    this.batch = batch;
    this.row = row;
  }

  public List<Field> columns() {
    return columns;
  }

  /** The value, boxed as {@link Kind} describes; null for NULL. */
  public @Nullable Object get(int column) {
    return batch.column(column).get(row);
  }

  /** As {@link #get(int)}; an unknown name is an error. */
  public @Nullable Object get(String column) {
    int position = Field.indexOf(columns, column);
    if (position < 0) {
      throw LakegraphException.unknown("column", column, Field.names(columns));
    }
    return get(position);
  }

  @Override
  public String toString() {
    return batch.row(row).toString();
  }
}
