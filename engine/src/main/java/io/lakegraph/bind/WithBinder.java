package io.lakegraph.bind;

import io.lakegraph.expr.Cast;
import io.lakegraph.expr.Casts;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Symbol;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Recursion;
import io.lakegraph.sql.Query;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Binds WITH and WITH RECURSIVE. */
final class WithBinder {
  private WithBinder() {}

  static Rows bind(Context context, Query.With with) {
    Context inner = context;
    for (Query.Named named : with.queries()) {
      inner = inner.withQuery(named.name(), definition(inner, named, with.recursive()));
    }
    return QueryBinder.bind(inner, with.body());
  }

  /** One that reads an outer row cannot be shared, so each use binds it anew. */
  private static Supplier<Rows> definition(Context context, Query.Named named, boolean recursive) {
    if (recursive
        && named.query() instanceof Query.SetOperation union
        && union.operator().is("union")) {
      return recursion(context.inside(null), named, union).shared();
    }
    Supplier<Rows> fresh =
        () -> QueryBinder.bind(context, named.query()).as(named.name(), named.columns());
    int readsBefore = Outer.reads(context.outer());
    Rows rows = fresh.get();
    return Outer.reads(context.outer()) == readsBefore ? rows.shared() : fresh;
  }

  private static Rows recursion(Context context, Query.Named named, Query.SetOperation union) {
    List<Query> operands = union.operands();
    int last = operands.size() - 1;
    Query seedQuery =
        last == 1
            ? operands.get(0)
            : new Query.SetOperation(union.operator(), union.all(), operands.subList(0, last));
    Rows seed = QueryBinder.bind(context, seedQuery).as(named.name(), named.columns());
    Object key = new Object();
    PlanNode start = seed.project(seed.symbols());
    // The step may give wider types than the seed, which it must then be able to read in its turn.
    for (int attempt = 0; ; attempt++) {
      List<Symbol> columns = start.outputs();
      AtomicBoolean recurs = new AtomicBoolean();
      Supplier<Rows> previous =
          () -> {
            recurs.set(true);
            return Rows.of(
                    new Recursion.PreviousRound(key, columns.stream().map(Symbol::copy).toList()))
                .as(named.name(), List.of());
          };
      Rows step = QueryBinder.bind(context.withQuery(named.name(), previous), operands.get(last));
      List<PlanNode> aligned =
          SetOperations.aligned(List.of(Rows.of(start), step), union.operator());
      start = aligned.get(0);
      if (!recurs.get()) {
        return Rows.of(SetOperations.union(aligned, !union.all())).as(named.name(), List.of());
      }
      if (attempt > 0 || Symbol.types(start.outputs()).equals(Symbol.types(columns))) {
        PlanNode first = seed.project(converted(seed, columns));
        Recursion rounds =
            new Recursion(
                key,
                first,
                step.project(converted(step, columns)),
                !union.all(),
                columns.stream().map(Symbol::copy).toList());
        return Rows.of(rounds).as(named.name(), List.of());
      }
    }
  }

  private static List<Expr> converted(Rows rows, List<Symbol> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                Casts.cast(
                    rows.symbols().get(i),
                    columns.get(i).type(),
                    Cast.Mode.ASSIGN,
                    columns.get(i).name()))
        .toList();
  }
}
