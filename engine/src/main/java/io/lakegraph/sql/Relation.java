package io.lakegraph.sql;

import io.lakegraph.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An item of FROM. */
public sealed interface Relation {
  /** A table, view, label or WITH query; {@code asOf} is its FOR SYSTEM_TIME. */
  record Table(List<Name> name, @Nullable Expression asOf) implements Relation {}

  /** A query in parentheses. A lateral one reads the items to its left. */
  record Derived(Query query, boolean lateral) implements Relation {}

  /** UNNEST or a table function; it reads the items to its left. */
  record TableFunction(Name function, List<Expression> arguments, boolean withOrdinality)
      implements Relation {}

  /** {@code relation AS alias (columns)}. */
  record Aliased(Relation relation, Name alias, List<Name> columns) implements Relation {}

  /** Which rows of a join survive without a partner. */
  enum Side {
    INNER,
    LEFT,
    RIGHT,
    FULL
  }

  /** A join by ON, by USING, by all common names when natural, or by nothing. */
  record Joined(
      Side side,
      Relation left,
      Relation right,
      @Nullable Expression on,
      List<Name> using,
      boolean natural,
      Position at)
      implements Relation {
    Joined with(Relation newLeft, Relation newRight, @Nullable Expression newOn) {
      return new Joined(side, newLeft, newRight, newOn, using, natural, at);
    }
  }
}
