package io.lakegraph.sql;

import io.lakegraph.connector.TableSource;
import io.lakegraph.error.Position;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query as written. */
public sealed interface Query {
  /** An entry of a select list. The text is its source, which names the column if nothing does. */
  record Item(Expression expression, @Nullable Name alias, String text) {}

  /** An entry of ORDER BY. */
  record OrderItem(Expression expression, boolean descending, boolean nullsFirst) {}

  /** ORDER BY, OFFSET and LIMIT. */
  record Paging(List<OrderItem> order, @Nullable Expression offset, @Nullable Expression limit) {
    public static final Paging NONE = new Paging(List.of(), null, null);

    public boolean cutsRows() {
      return offset != null || limit != null;
    }

    public boolean isNone() {
      return order.isEmpty() && !cutsRows();
    }
  }

  /**
   * What SELECT and RETURN make of their rows.
   *
   * @param groupingSets none without GROUP BY; several for ROLLUP, CUBE and GROUPING SETS
   */
  record Projection(
      boolean distinct,
      List<Item> items,
      List<List<Expression>> groupingSets,
      @Nullable Expression having,
      Map<String, Expression.Over> windows,
      @Nullable Expression qualify,
      Paging paging) {
    public static Projection of(Expression expression, String name) {
      return new Projection(
          false,
          List.of(new Item(expression, null, name)),
          List.of(),
          null,
          Map.of(),
          null,
          Paging.NONE);
    }

    public static Projection all(Position at) {
      return of(new Expression.Star(null, at), "*");
    }

    public Projection paged(Paging newPaging) {
      return new Projection(distinct, items, groupingSets, having, windows, qualify, newPaging);
    }
  }

  /** SELECT. */
  record Select(@Nullable Relation from, @Nullable Expression where, Projection projection)
      implements Query {}

  /** UNION, INTERSECT or EXCEPT of two or more queries, from left to right. */
  record SetOperation(Name operator, boolean all, List<Query> operands) implements Query {}

  /** Rows that a program supplies; no script can spell this. */
  record Given(TableSource rows) implements Query {}

  /** VALUES. */
  record RowList(List<List<Expression>> rows) implements Query {}

  /** One query of a WITH. */
  record Named(Name name, List<Name> columns, Query query) {}

  /** WITH. */
  record With(boolean recursive, List<Named> queries, Query body) implements Query {}

  /** MATCH, CALL and what follows them, on the named graph or else the current one. */
  record OnGraph(@Nullable Name graph, List<Clause> clauses, Position at) implements Query {}
}
