package io.lakegraph.bind;

import io.lakegraph.data.Type;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.plan.Aggregate;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Project;
import io.lakegraph.plan.UnionAll;
import io.lakegraph.sql.Expression;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The keys and aggregates of one GROUP BY, and the rewriting of expressions to read their result.
 */
final class Grouping {
  private final Rows input;
  private final Set<Symbol> inputSymbols;
  private final ExpressionBinder binder;
  private final Computed computed;
  private final Map<Expr, Symbol> keys = new LinkedHashMap<>();
  private final List<Set<Symbol>> sets = new ArrayList<>();
  private final Map<List<Object>, AggregateCall> calls = new LinkedHashMap<>();
  private final Map<Symbol, List<Expr>> groupingCalls = new LinkedHashMap<>();

  Grouping(Context context, Rows input) {
    this.input = input;
    this.inputSymbols = new HashSet<>(input.plan().outputs());
    this.binder = new ExpressionBinder(context, input.columns());
    this.computed = new Computed(inputSymbols);
  }

  /** Binds expressions over the rows before they are grouped. */
  ExpressionBinder binder() {
    return binder;
  }

  boolean hasAggregates() {
    return !calls.isEmpty();
  }

  void addSet(List<Expr> values) {
    Set<Symbol> set = new HashSet<>();
    values.forEach(value -> set.addAll(addKey(value)));
    sets.add(set);
  }

  /** An element's LET properties go with it. */
  private List<Symbol> addKey(Expr value) {
    List<Symbol> added = new ArrayList<>(List.of(keys.computeIfAbsent(value, computed::symbolFor)));
    for (Column column : input.columns()) {
      if (column.symbol().equals(value)) {
        column
            .overlay()
            .values()
            .forEach(property -> added.add(keys.computeIfAbsent(property, computed::symbolFor)));
      }
    }
    return added;
  }

  /** With no GROUP BY, the largest parts of the items that read the rows directly are the keys. */
  void groupByPlainParts(Expr item) {
    Set<Symbol> read = Exprs.symbols(item);
    if (!read.isEmpty() && inputSymbols.containsAll(read)) {
      addKey(item);
    } else {
      item.children().forEach(this::groupByPlainParts);
    }
  }

  Symbol aggregate(String name, Expression.Invocation call) {
    AggregateCall bound = Summaries.bindCall(binder, name, call, computed);
    List<Object> identity =
        List.of(
            bound.function(), bound.arguments(), bound.distinct(), bound.filter(), bound.order());
    return calls.computeIfAbsent(identity, absent -> bound).output();
  }

  /** GROUPING(...): one bit for each argument, set where the row's grouping set leaves it out. */
  Symbol grouping(Expression.Invocation call) {
    List<Expr> arguments = binder.bindAll(call.arguments());
    if (arguments.isEmpty() || !keys.keySet().containsAll(arguments)) {
      throw Errors.invalid(call.at(), "the arguments of GROUPING must be keys of GROUP BY");
    }
    Symbol bits = new Symbol("grouping", Type.BIGINT);
    groupingCalls.put(bits, arguments);
    return bits;
  }

  /** The same value, computed from a group's keys and aggregates. */
  Expr lift(Expr value) {
    Symbol key = keys.get(value);
    if (key != null) {
      return key;
    }
    if (value instanceof Symbol symbol && inputSymbols.contains(symbol)) {
      String name =
          input.columns().stream()
              .filter(column -> column.symbol().equals(symbol))
              .map(Column::name)
              .findFirst()
              .orElse(symbol.name());
      throw new LakegraphException(
          ErrorCode.INVALID_QUERY,
          "'" + name + "' is used outside an aggregate but is not grouped by",
          "Add it to GROUP BY, or put it in an aggregate such as min().");
    }
    return Exprs.mapChildren(value, this::lift);
  }

  PlanNode plan() {
    PlanNode rows = computed.addTo(binder.subqueries().attach(input.plan()));
    List<Symbol> allKeys = keys.values().stream().distinct().toList();
    if (sets.size() <= 1 && groupingCalls.isEmpty()) {
      return new Aggregate(rows, allKeys, List.copyOf(calls.values()));
    }
    List<PlanNode> branches = sets.stream().map(set -> branch(rows, allKeys, set)).toList();
    List<Symbol> results = calls.values().stream().map(AggregateCall::output).toList();
    return new UnionAll(
        branches, Plans.concat(Plans.concat(allKeys, results), groupingCalls.keySet()));
  }

  private PlanNode branch(PlanNode rows, List<Symbol> allKeys, Set<Symbol> set) {
    List<Expr> values = new ArrayList<>();
    allKeys.forEach(key -> values.add(set.contains(key) ? key : new Literal(null, key.type())));
    calls.values().forEach(call -> values.add(call.output()));
    for (List<Expr> arguments : groupingCalls.values()) {
      long bits = 0;
      for (Expr argument : arguments) {
        bits = bits << 1 | (set.contains(keys.get(argument)) ? 0 : 1);
      }
      values.add(Literal.of(bits));
    }
    PlanNode groups =
        new Aggregate(
            rows, allKeys.stream().filter(set::contains).toList(), List.copyOf(calls.values()));
    return new Project(
        groups,
        values.stream().map(value -> new Symbol(value.toString(), value.type())).toList(),
        values);
  }
}
