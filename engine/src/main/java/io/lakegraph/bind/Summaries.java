package io.lakegraph.bind;

import io.lakegraph.aggregate.Aggregates;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Constants;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.function.Functions;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.SortKey;
import io.lakegraph.plan.Window;
import io.lakegraph.sql.Expression;
import io.lakegraph.sql.Expression.Invocation;
import io.lakegraph.sql.Expression.Over;
import io.lakegraph.sql.Name;
import io.lakegraph.sql.Query;
import io.lakegraph.udf.AggregateUdf;
import io.lakegraph.udf.UserCalls;
import io.lakegraph.udf.UserClass;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Gathers the aggregates and window functions of one select list. */
final class Summaries {
  private final Grouping grouping;
  private final Map<String, Over> namedWindows;
  private final Computed windowInputs = new Computed(List.of());
  private final Map<Frame, List<AggregateCall>> windows = new LinkedHashMap<>();
  private boolean insideWindow;

  private record Frame(List<Symbol> partition, List<SortKey> order, Window.Frame frame) {}

  Summaries(Grouping grouping, Map<String, Over> namedWindows) {
    this.grouping = grouping;
    this.namedWindows = namedWindows;
  }

  /** The symbol that will hold the call's result. */
  Symbol add(ExpressionBinder binder, String name, Invocation call) {
    Over over = call.over();
    if (over != null) {
      return window(binder, name, call, completed(over, 0));
    }
    if (Aggregates.isWindowOnly(name)) {
      throw Errors.invalid(call.at(), call.function() + " needs a window")
          .withHint("Add OVER (ORDER BY ...).");
    }
    return name.equals("grouping") ? grouping.grouping(call) : grouping.aggregate(name, call);
  }

  boolean readsWindow(Expr expr) {
    Set<Symbol> read = Exprs.symbols(expr);
    return windows.values().stream()
        .flatMap(List::stream)
        .anyMatch(call -> read.contains(call.output()));
  }

  static AggregateCall bindCall(
      ExpressionBinder binder, String name, Invocation call, Computed computed) {
    List<Expr> arguments = binder.bindAll(call.arguments());
    List<Query.OrderItem> order = call.order();
    if (name.equals("percentile_cont") && arguments.size() == 1 && order.size() == 1) {
      Expr share = arguments.get(0);
      arguments =
          List.of(
              binder.bind(order.get(0).expression()),
              order.get(0).descending()
                  ? Constants.fold(Functions.call("-", Literal.of(1), share))
                  : share);
      order = List.of();
    }
    UserClass user = InvocationBinder.userClass(binder.context(), call.function());
    if (user != null && !user.is(AggregateUdf.class)) {
      throw Errors.invalid(call.at(), call.function() + " is no aggregate, so it takes no OVER");
    }
    Aggregates.Signature signature =
        user == null
            ? Aggregates.resolve(name, arguments)
            : new Aggregates.Signature(
                name, UserCalls.aggregateArguments(user, arguments), UserCalls.aggregateType(user));
    Expression filter = call.filter();
    return new AggregateCall(
        new Symbol(name, signature.type()),
        signature.function(),
        signature.arguments(),
        call.distinct(),
        filter == null ? Literal.TRUE : binder.condition(filter),
        sortKeys(binder, order, computed));
  }

  private static List<SortKey> sortKeys(
      ExpressionBinder binder, List<Query.OrderItem> order, Computed computed) {
    List<SortKey> keys = new ArrayList<>();
    order.forEach(
        item ->
            keys.addAll(computed.sortKeys(binder.context(), binder.bind(item.expression()), item)));
    return keys;
  }

  private Over completed(Over over, int depth) {
    Name baseName = over.base();
    if (baseName == null) {
      return over;
    }
    Over named = namedWindows.get(baseName.key());
    if (named == null || depth > namedWindows.size()) {
      throw LakegraphException.unknown("window", baseName.text(), namedWindows.keySet())
          .at(baseName.at());
    }
    Over base = completed(named, depth + 1);
    return new Over(
        null,
        Plans.concat(base.partition(), over.partition()),
        Plans.concat(base.order(), over.order()),
        over.frame() == null ? base.frame() : over.frame());
  }

  private Symbol window(ExpressionBinder binder, String name, Invocation call, Over over) {
    if (insideWindow) {
      throw Errors.invalid(call.at(), "a window function cannot stand inside another")
          .withHint("Compute the inner one in a subquery.");
    }
    boolean picksValue = name.endsWith("_value") || name.equals("lag") || name.equals("lead");
    if (Aggregates.isWindowOnly(name)
        && (call.distinct() || !call.order().isEmpty() || (call.filter() != null && !picksValue))) {
      throw Errors.invalid(
          call.at(),
          call.function() + " is no aggregate, so it takes no DISTINCT, FILTER or ORDER BY");
    }
    insideWindow = true;
    AggregateCall bound = bindCall(binder, name, call, windowInputs);
    List<Symbol> partition =
        binder.bindAll(over.partition()).stream().map(windowInputs::symbolFor).toList();
    List<SortKey> order = sortKeys(binder, over.order(), windowInputs);
    insideWindow = false;
    windows
        .computeIfAbsent(
            new Frame(partition, order, WindowFrames.bind(binder.context(), over.frame(), order)),
            absent -> new ArrayList<>())
        .add(bound);
    return bound.output();
  }

  /** Adds the window functions to the rows, in whose terms the rewrite puts what they read. */
  PlanNode addWindows(PlanNode rows, UnaryOperator<Expr> rewrite) {
    PlanNode plan = windowInputs.addTo(rows, rewrite);
    for (Map.Entry<Frame, List<AggregateCall>> window : windows.entrySet()) {
      List<AggregateCall> calls =
          window.getValue().stream().map(call -> call.rewritten(rewrite)).toList();
      plan =
          new Window(
              plan,
              window.getKey().partition(),
              window.getKey().order(),
              window.getKey().frame(),
              calls);
    }
    return plan;
  }
}
