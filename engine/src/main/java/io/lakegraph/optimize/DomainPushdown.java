package io.lakegraph.optimize;

import io.lakegraph.data.Type;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.function.Functions;
import io.lakegraph.match.Match;
import io.lakegraph.plan.Aggregate;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.plan.DependentJoin;
import io.lakegraph.plan.Join;
import io.lakegraph.plan.Join.Style;
import io.lakegraph.plan.Limit;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Project;
import io.lakegraph.plan.Sort;
import io.lakegraph.plan.SortKey;
import io.lakegraph.plan.UnaryNode;
import io.lakegraph.plan.UnionAll;
import io.lakegraph.plan.Window;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rewrites a subquery to run for many values of its parameters at once (Neumann and Kemper,
 * "Unnesting Arbitrary Queries"). The domain has one row for each distinct set of values. It is
 * joined in where the subquery first needs it, and its columns become part of every key above.
 */
final class DomainPushdown {
  private final PlanNode domain;
  private final List<Symbol> parameters;
  private final Set<Symbol> parameterSet;

  DomainPushdown(PlanNode domain) {
    this.domain = domain;
    this.parameters = domain.outputs();
    this.parameterSet = new HashSet<>(parameters);
  }

  /** The node's rows for every row of the domain, with the parameters among their columns. */
  PlanNode apply(PlanNode node) {
    if (!Trees.uses(node, parameterSet)) {
      return Trees.isOneRow(node) ? domain : Join.on(Style.INNER, node, domain, Literal.TRUE);
    }
    if (node instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    }
    if (node instanceof Limit limit) {
      List<SortKey> order = limit.input() instanceof Sort below ? below.keys() : List.of();
      return ranked(new Sort(limit.input(), order, limit.offset(), limit.end()));
    }
    if (node instanceof Sort sort && sort.cutsRows()) {
      return ranked(sort);
    }
    if (node instanceof Window window) {
      return new Window(
          apply(window.input()),
          Plans.concat(parameters, window.partition()),
          window.order(),
          window.frame(),
          window.calls());
    }
    if (node instanceof UnionAll union) {
      return new UnionAll(
          union.inputs().stream()
              .map(input -> Plans.select(apply(input), Plans.concat(input.outputs(), parameters)))
              .toList(),
          Plans.concat(union.outputs(), parameters));
    }
    if (node instanceof Join join) {
      return join(join);
    }
    if (node instanceof DependentJoin dependent) {
      // Through a WITH query, a further subquery may read these parameters without declaring them.
      Map<Symbol, Expr> passed = new LinkedHashMap<>(dependent.parameters());
      parameters.forEach(parameter -> passed.put(parameter, parameter));
      Join join = dependent.join();
      return new DependentJoin(
          (Join) join.withInputs(List.of(apply(join.left()), join.right())), passed);
    }
    UnaryNode unary = (UnaryNode) node;
    return passingOn(unary, apply(unary.input()), parameters);
  }

  /** A row-by-row node over another input, of which it passes on these columns too. */
  static PlanNode passingOn(UnaryNode node, PlanNode input, List<Symbol> columns) {
    if (node instanceof Project project) {
      List<Symbol> more =
          columns.stream().filter(column -> !project.outputs().contains(column)).toList();
      return new Project(
          input, Plans.concat(project.outputs(), more), Plans.concat(project.expressions(), more));
    }
    return node instanceof Match match
        ? Trees.over(match, input, List.of())
        : node.withInput(input);
  }

  /** With no keys, a value of the domain that meets no row still has one: that of no rows. */
  private PlanNode aggregate(Aggregate aggregate) {
    PlanNode input = apply(aggregate.input());
    if (!aggregate.keys().isEmpty()) {
      return new Aggregate(input, Plans.concat(parameters, aggregate.keys()), aggregate.calls());
    }
    List<Expr> sameValues = new ArrayList<>();
    PlanNode groups = renamed(new Aggregate(input, parameters, aggregate.calls()), sameValues);
    List<Expr> results = new ArrayList<>(parameters);
    for (AggregateCall call : aggregate.calls()) {
      boolean counts = call.function().contains("count");
      results.add(
          counts ? Functions.call("coalesce", call.output(), Literal.of(0)) : call.output());
    }
    return new Project(
        Join.on(Style.LEFT, domain, groups, Exprs.and(sameValues)),
        Plans.concat(parameters, aggregate.outputs()),
        results);
  }

  private PlanNode ranked(Sort sort) {
    Symbol rank = new Symbol("row_number", Type.BIGINT);
    PlanNode numbered =
        new Window(
            apply(sort.input()),
            parameters,
            sort.keys(),
            Window.Frame.DEFAULT,
            List.of(AggregateCall.of(rank, "row_number", List.of())));
    return Plans.filter(
        numbered,
        List.of(
            Functions.call(">", rank, Literal.of(sort.offset())),
            Functions.call("<=", rank, Literal.of(sort.limit()))));
  }

  private PlanNode join(Join join) {
    Style style = join.style();
    boolean keepsRight = style == Style.RIGHT || style == Style.FULL;
    if (!keepsRight && !Trees.uses(join.right(), parameterSet)) {
      return join.withInputs(List.of(apply(join.left()), join.right()));
    }
    if ((style == Style.INNER || style == Style.RIGHT) && !Trees.uses(join.left(), parameterSet)) {
      return join.withInputs(List.of(join.left(), apply(join.right())));
    }
    List<Expr> sameValues = new ArrayList<>();
    PlanNode right = renamed(apply(join.right()), sameValues);
    Join both =
        new Join(
            style,
            apply(join.left()),
            right,
            join.keys(),
            Exprs.and(Plans.concat(sameValues, Exprs.conjuncts(join.condition()))),
            join.mark());
    if (!keepsRight) {
      return both;
    }
    List<Expr> either =
        sameValues.stream().map(same -> Functions.call("coalesce", same.children())).toList();
    return new Project(
        both, Plans.concat(join.outputs(), parameters), Plans.concat(join.outputs(), either));
  }

  /** The rows with copies of the parameters; the conditions that equate the two join the list. */
  PlanNode renamed(PlanNode rows, List<Expr> sameValues) {
    List<Symbol> outputs = new ArrayList<>(rows.outputs());
    for (Symbol parameter : parameters) {
      Symbol copy = parameter.copy();
      outputs.set(outputs.indexOf(parameter), copy);
      sameValues.add(Functions.call("is not distinct from", parameter, copy));
    }
    return new Project(rows, outputs, List.copyOf(rows.outputs()));
  }
}
