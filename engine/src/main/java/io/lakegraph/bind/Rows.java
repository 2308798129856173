package io.lakegraph.bind;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Symbol;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Project;
import io.lakegraph.plan.Shared;
import io.lakegraph.plan.Values;
import io.lakegraph.sql.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A bound relation. Its plan may have more columns than can be named; the optimizer drops them. */
record Rows(PlanNode plan, List<Column> columns) {
  static Rows oneRow() {
    return new Rows(Values.oneRow(), List.of());
  }

  /** A plan's columns under the names of their symbols. */
  static Rows of(PlanNode plan) {
    return new Rows(
        plan, plan.outputs().stream().map(symbol -> Column.of(symbol.name(), symbol)).toList());
  }

  Rows withPlan(PlanNode newPlan) {
    return new Rows(newPlan, columns);
  }

  /** The columns that {@code *} stands for. */
  List<Column> shown() {
    return columns.stream().filter(column -> column.reach() == Column.Reach.ANY).toList();
  }

  List<Symbol> symbols() {
    return columns.stream().map(Column::symbol).toList();
  }

  /** The rows as a table of this name, with the first columns renamed if names are given. */
  Rows as(Name table, List<Name> names) {
    List<Column> source = names.isEmpty() ? columns : shown();
    if (names.size() > source.size()) {
      throw Errors.invalid(
          table.at(),
          "'" + table + "' names " + Errors.columns(names.size()) + " but has " + source.size());
    }
    List<Column> renamed = new ArrayList<>();
    for (int i = 0; i < source.size(); i++) {
      renamed.add(
          source
              .get(i)
              .named(table.text(), i < names.size() ? names.get(i).text() : source.get(i).name()));
    }
    return new Rows(plan, renamed);
  }

  /** A plan with exactly the given values as its columns, under these columns' names. */
  PlanNode project(List<? extends Expr> values) {
    List<Symbol> outputs = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      outputs.add(new Symbol(columns.get(i).name(), values.get(i).type()));
    }
    return new Project(plan, outputs, List.copyOf(values));
  }

  /** Gives these rows, computed once, under fresh symbols for each use. */
  Supplier<Rows> shared() {
    Object key = new Object();
    List<Symbol> symbols =
        columns.stream().flatMap(column -> column.symbols().stream()).distinct().toList();
    PlanNode input = Plans.select(plan, symbols);
    return () -> {
      List<Symbol> copies = symbols.stream().map(Symbol::copy).toList();
      return new Rows(
          new Shared(key, input, copies),
          columns.stream()
              .map(column -> column.moved(symbol -> copies.get(symbols.indexOf(symbol))))
              .toList());
    };
  }
}
