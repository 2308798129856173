package io.lakegraph.udf;

import io.lakegraph.data.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user's function that gives one value for each row. The class is public, with a public
 * constructor that takes nothing. Each thread has its own instance.
 */
public interface ScalarUdf {
  /** Arguments are converted to these types. */
  List<Type> argumentTypes();

  Type resultType();

  /** The result, or null for NULL. It is converted to the result type, and must fit. */
  @Nullable Object evaluate(Arguments arguments);

  /** Unless this is true, a NULL argument gives NULL without a call. */
  default boolean takesNulls() {
    return false;
  }

  /** Unless this is false, calls with the same arguments may be merged, moved or made early. */
  default boolean isDeterministic() {
    return true;
  }
}
