package io.lakegraph.optimize;

import io.lakegraph.expr.Call;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.plan.Filter;
import io.lakegraph.plan.Join;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Project;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A tree of inner joins, filters and projections, laid flat.
 *
 * @param terms the conditions, in terms of the relations' columns
 * @param definitions the columns that projections compute, in the same terms
 */
record JoinGroup(List<PlanNode> relations, List<Expr> terms, Map<Symbol, Expr> definitions) {
  static JoinGroup of(PlanNode node) {
    if (node instanceof Filter filter && Exprs.isDeterministic(filter.condition())) {
      return of(filter.input()).where(filter.condition());
    }
    if (node instanceof Project project
        && project.expressions().stream()
            .allMatch(expr -> expr.children().isEmpty() && Exprs.isDeterministic(expr))) {
      JoinGroup input = of(project.input());
      Map<Symbol, Expr> definitions = project.assignments();
      definitions.replaceAll((symbol, value) -> input.resolve(value));
      return new JoinGroup(input.relations, input.terms, definitions);
    }
    if (node instanceof Join join && JoinOrder.isPlainInner(join)) {
      JoinGroup left = of(join.left());
      JoinGroup right = of(join.right());
      // Projections can hide that both sides use the same symbols.
      if (Collections.disjoint(left.columns(), right.columns())) {
        Map<Symbol, Expr> definitions = new HashMap<>(left.definitions);
        definitions.putAll(right.definitions);
        return new JoinGroup(
                Plans.concat(left.relations, right.relations),
                Plans.concat(left.terms, right.terms),
                definitions)
            .where(join.condition());
      }
    }
    return new JoinGroup(List.of(node), List.of(), Map.of());
  }

  Expr resolve(Expr value) {
    return Exprs.substitute(value, definitions);
  }

  JoinGroup where(Expr condition) {
    return new JoinGroup(
        relations, Plans.concat(terms, Exprs.conjuncts(resolve(condition))), definitions);
  }

  Set<Symbol> columns() {
    Set<Symbol> columns = new HashSet<>();
    relations.forEach(relation -> columns.addAll(relation.outputs()));
    return columns;
  }

  /** The pairs of columns that the terms say are equal. */
  List<List<Symbol>> equalities() {
    return terms.stream().map(JoinGroup::equated).filter(pair -> !pair.isEmpty()).toList();
  }

  /** The two columns that a term equates, or none. */
  static List<Symbol> equated(Expr term) {
    return term instanceof Call call
            && call.is("=")
            && call.arguments().get(0) instanceof Symbol first
            && call.arguments().get(1) instanceof Symbol second
        ? List.of(first, second)
        : List.of();
  }
}
