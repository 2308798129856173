package io.lakegraph.optimize;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.function.Functions;
import io.lakegraph.graph.IndexedTable;
import io.lakegraph.graph.LabelScan;
import io.lakegraph.match.MatchPlanner;
import io.lakegraph.plan.Filter;
import io.lakegraph.plan.Join;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Project;
import io.lakegraph.plan.Values;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Answers joins along a graph's edges from the graph.
 *
 * <pre>
 * Join where p.id = k.src AND k.dst = q.id        Project p.*, k.*, q.*
 *   person p, knows k, person q              =&gt;     Match (p)-[k]-&gt;(q)
 * </pre>
 *
 * The relations are labels read as tables, or tables that a live graph holds. Others in the same
 * join are joined to the match. A semi-join becomes a test on the outer row's vertices.
 */
final class GraphJoins {
  private final Estimates estimates;

  GraphJoins(Estimates estimates) {
    this.estimates = estimates;
  }

  static boolean readsLabels(PlanNode plan) {
    return Trees.contains(plan, node -> node instanceof LabelScan || node instanceof IndexedTable);
  }

  PlanNode apply(PlanNode node) {
    PlanNode matched =
        !(node instanceof Join join)
            ? null
            : join.style().hasRightColumns() ? innerJoin(join) : semiJoin(join);
    if (matched != null) {
      return matched;
    }
    return node instanceof IndexedTable table
        ? Plans.select(apply(table.input()), table.outputs())
        : Trees.mapInputs(node, this::apply);
  }

  private @Nullable PlanNode innerJoin(Join join) {
    JoinGroup group = JoinGroup.of(join);
    LabelTable.InGraph labels = LabelTable.find(group.relations(), group.equalities());
    JoinPattern pattern = labels == null ? null : JoinPattern.of(labels, group);
    return pattern == null || group.relations().stream().noneMatch(pattern::covers)
        ? null
        : project(rows(group, pattern), group, join.outputs());
  }

  private PlanNode rows(JoinGroup group, JoinPattern pattern) {
    PlanNode plan =
        pattern.withColumns(
            pattern.match(Values.oneRow(), group.relations()::contains, List.of()),
            group.columns());
    for (PlanNode relation : group.relations()) {
      if (!pattern.covers(relation)) {
        plan = Join.on(Join.Style.INNER, plan, apply(relation), Literal.TRUE);
      }
    }
    return Plans.filter(plan, pattern.remaining(group.terms()));
  }

  private static PlanNode project(PlanNode rows, JoinGroup group, List<Symbol> outputs) {
    return new Project(rows, outputs, outputs.stream().map(group::resolve).toList());
  }

  private @Nullable PlanNode semiJoin(Join join) {
    JoinGroup outer = JoinGroup.of(join.left());
    JoinGroup inner = JoinGroup.of(join.right());
    List<Expr> link = Exprs.conjuncts(outer.resolve(inner.resolve(join.condition())));
    JoinGroup both =
        new JoinGroup(
            Plans.concat(outer.relations(), inner.relations()),
            Plans.concat(Plans.concat(outer.terms(), inner.terms()), link),
            Map.of());
    boolean fits =
        join.keys().isEmpty()
            && Exprs.isDeterministic(join.condition())
            && Collections.disjoint(outer.columns(), inner.columns());
    LabelTable.InGraph labels = fits ? LabelTable.find(both.relations(), both.equalities()) : null;
    JoinPattern pattern =
        labels == null ? null : JoinPattern.withSubquery(labels, outer, inner, link);
    if (pattern == null) {
      return null;
    }
    PlanNode rows = rows(outer, pattern);
    List<Expr> conditions =
        pattern.remaining(Plans.concat(inner.terms(), link)).stream()
            .map(pattern::overElements)
            .toList();
    Expr exists =
        MatchPlanner.existsExpression(
            pattern.match(rows, inner.relations()::contains, conditions), estimates.rows(rows));
    if (exists == null) {
      return null;
    }
    Symbol mark = join.mark();
    PlanNode tested =
        mark != null
            ? Plans.extend(rows, Map.of(mark, exists))
            : new Filter(
                rows, join.style() == Join.Style.SEMI ? exists : Functions.call("not", exists));
    return project(tested, outer, join.outputs());
  }
}
