package io.lakegraph.udf;

import io.lakegraph.data.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user's aggregate, which also works over a window. The class is public, with a public
 * constructor that takes nothing. Rows with a NULL argument are skipped, and a group with no rows
 * gives NULL.
 */
public interface AggregateUdf {
  /** The running state of one group, used by one thread at a time. */
  interface Group {
    void add(Arguments arguments);

    /** One value for each of the state types: all that another group needs to take this one in. */
    List<?> state();

    /** Takes in another group's state. This is how threads combine work, and how it is spilled. */
    void merge(Arguments state);

    /** The result so far, or null for NULL. It is converted to the result type, and must fit. */
    @Nullable Object result();
  }

  /** Arguments are converted to these types. */
  List<Type> argumentTypes();

  List<Type> stateTypes();

  Type resultType();

  Group newGroup();
}
