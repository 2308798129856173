package io.lakegraph.udf;

import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import java.util.List;
import java.util.function.Consumer;

/**
 * A user's function that gives any number of rows, and stands in FROM. The class is public, with a
 * public constructor that takes nothing. Each thread has its own instance.
 */
public interface TableUdf {
  /** Arguments are converted to these types. */
  List<Type> argumentTypes();

  List<Field> columns();

  /**
   * Passes each row, with one value for each column, to {@code rows}, which copies it. A NULL
   * argument gives no rows without a call.
   */
  void evaluate(Arguments arguments, Consumer<List<?>> rows);
}
