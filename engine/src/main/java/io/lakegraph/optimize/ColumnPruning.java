package io.lakegraph.optimize;

import io.lakegraph.expr.Constants;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.graph.IndexedTable;
import io.lakegraph.graph.LabelScan;
import io.lakegraph.match.Match;
import io.lakegraph.plan.Aggregate;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Project;
import io.lakegraph.plan.Recursion;
import io.lakegraph.plan.TableScan;
import io.lakegraph.plan.UnionAll;
import io.lakegraph.plan.Values;
import io.lakegraph.plan.Window;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Drops the columns that nothing reads, and merges projections that follow each other. */
final class ColumnPruning {
  private ColumnPruning() {}

  static PlanNode apply(PlanNode plan) {
    return exactly(plan, plan.outputs());
  }

  private static PlanNode exactly(PlanNode node, List<Symbol> outputs) {
    return project(prune(node, new HashSet<>(outputs)), outputs, List.copyOf(outputs));
  }

  /** A node with the same rows, and at least the needed ones of its columns. */
  private static PlanNode prune(PlanNode node, Set<Symbol> needed) {
    if (node instanceof Project project) {
      return pruneProject(project, needed);
    }
    if (node instanceof UnionAll union) {
      return new UnionAll(
          union.inputs().stream()
              .map(input -> exactly(input, kept(input.outputs(), union, needed)))
              .toList(),
          kept(union.outputs(), union, needed));
    }
    if (node instanceof TableScan scan) {
      return new TableScan(
          scan.table(),
          scan.source(),
          kept(scan.outputs(), scan, needed),
          kept(scan.columns(), scan, needed),
          scan.filters());
    }
    if (node instanceof LabelScan scan) {
      return new LabelScan(
          scan.graph(),
          scan.label(),
          kept(scan.outputs(), scan, needed),
          kept(scan.columns(), scan, needed));
    }
    if (node instanceof Recursion) {
      return Plans.mapInputs(node, ColumnPruning::apply);
    }
    PlanNode narrowed = narrowed(node, needed);
    Set<Symbol> below = Trees.reads(narrowed);
    if (!(narrowed instanceof Aggregate)) {
      below.addAll(needed);
    }
    if (narrowed instanceof Window window && window.calls().isEmpty()) {
      return prune(window.input(), needed);
    }
    return Trees.mapInputs(narrowed, input -> prune(input, below));
  }

  private static PlanNode narrowed(PlanNode node, Set<Symbol> needed) {
    if (node instanceof Match match) {
      return new Match(
          match.input(),
          match.graph(),
          match.pattern(),
          match.conditions(),
          kept(match.outputs(), match, needed));
    }
    if (node instanceof IndexedTable table) {
      return new IndexedTable(
          table.input(),
          kept(table.outputs(), table, needed),
          kept(table.columns(), table, needed),
          table.copies());
    }
    if (node instanceof Aggregate aggregate) {
      List<AggregateCall> calls = neededCalls(aggregate.calls(), needed);
      return calls.isEmpty() && aggregate.keys().isEmpty()
          ? Values.oneRow()
          : new Aggregate(aggregate.input(), aggregate.keys(), calls);
    }
    if (node instanceof Window window) {
      return new Window(
          window.input(),
          window.partition(),
          window.order(),
          window.frame(),
          neededCalls(window.calls(), needed));
    }
    return node;
  }

  private static List<AggregateCall> neededCalls(List<AggregateCall> calls, Set<Symbol> needed) {
    return calls.stream().filter(call -> needed.contains(call.output())).toList();
  }

  /** The items at the positions of the node's needed outputs. */
  private static <T> List<T> kept(List<T> items, PlanNode node, Set<Symbol> needed) {
    List<Symbol> outputs = node.outputs();
    List<T> kept = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      if (needed.contains(outputs.get(i))) {
        kept.add(items.get(i));
      }
    }
    return kept;
  }

  private static PlanNode pruneProject(Project project, Set<Symbol> needed) {
    List<Symbol> outputs = kept(project.outputs(), project, needed);
    List<Expr> expressions = new ArrayList<>(kept(project.expressions(), project, needed));
    expressions.replaceAll(Constants::fold);
    PlanNode input = prune(project.input(), Exprs.symbols(expressions));
    return expressions.equals(outputs) && input.outputs().containsAll(outputs)
        ? input
        : project(input, outputs, expressions);
  }

  private static PlanNode project(PlanNode input, List<Symbol> outputs, List<Expr> expressions) {
    if (expressions.equals(outputs) && input.outputs().equals(outputs)) {
      return input;
    }
    if (input instanceof Project inner && computesEachOnce(expressions, inner.assignments())) {
      Map<Symbol, Expr> assignments = inner.assignments();
      return new Project(
          inner.input(),
          outputs,
          expressions.stream().map(expr -> Exprs.substitute(expr, assignments)).toList());
    }
    return new Project(input, outputs, expressions);
  }

  /** Only whole columns are inlined, so that merging neither repeats work nor deepens a tree. */
  private static boolean computesEachOnce(List<Expr> expressions, Map<Symbol, Expr> assignments) {
    Set<Symbol> seen = new HashSet<>();
    for (Expr expr : expressions) {
      for (Symbol symbol : Exprs.symbols(expr)) {
        boolean isComputed =
            !assignments.getOrDefault(symbol, symbol).children().isEmpty()
                || !Exprs.isDeterministic(assignments.getOrDefault(symbol, symbol));
        if (isComputed && (!seen.add(symbol) || !expr.equals(symbol))) {
          return false;
        }
      }
    }
    return true;
  }
}
