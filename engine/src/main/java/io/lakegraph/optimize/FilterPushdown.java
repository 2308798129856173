package io.lakegraph.optimize;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.function.Functions;
import io.lakegraph.match.Match;
import io.lakegraph.plan.Aggregate;
import io.lakegraph.plan.DependentJoin;
import io.lakegraph.plan.Filter;
import io.lakegraph.plan.Join;
import io.lakegraph.plan.Join.Style;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Project;
import io.lakegraph.plan.Sort;
import io.lakegraph.plan.TableScan;
import io.lakegraph.plan.UnionAll;
import io.lakegraph.plan.Unnest;
import io.lakegraph.plan.Window;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Moves each condition down to the lowest node that has its columns.
 *
 * <pre>
 * Filter a.x = 1 AND a.k = b.k        Join where a.k = b.k
 *   Join                        =&gt;      Filter a.x = 1 over a
 *     a, b                              b
 * </pre>
 *
 * A condition that reads a subquery's parameters, or is random, stays where it is.
 */
final class FilterPushdown {
  /** Inlining a column that a condition reads many times could double it at each level. */
  private static final int LARGEST_INLINED = 2000;

  private FilterPushdown() {}

  static PlanNode apply(PlanNode plan) {
    return push(plan, new ArrayList<>());
  }

  /** The node's rows that meet the terms. The list is consumed. */
  private static PlanNode push(PlanNode node, List<Expr> terms) {
    if (node instanceof Filter filter) {
      List<Expr> own = Conditions.terms(filter.condition());
      Set<Symbol> available = new HashSet<>(filter.outputs());
      List<Expr> movable =
          take(own, term -> Exprs.isDeterministic(term) && Trees.covers(available, term));
      movable.addAll(terms);
      PlanNode below = push(filter.input(), movable);
      return below instanceof Filter next
          ? Plans.filter(next.input(), Plans.concat(Exprs.conjuncts(next.condition()), own))
          : Plans.filter(below, own);
    }
    return Plans.filter(pushInto(node, terms), terms);
  }

  /** Takes from the terms those that the node or its inputs can apply. */
  private static PlanNode pushInto(PlanNode node, List<Expr> terms) {
    if (node instanceof Project project) {
      return intoProject(project, terms);
    }
    if (node instanceof DependentJoin dependent) {
      if (dependent.parameters().isEmpty()) {
        return intoJoin(dependent.join(), terms);
      }
      return node.withInputs(
          List.of(into(dependent.join().left(), terms), apply(dependent.join().right())));
    }
    if (node instanceof Join join) {
      return intoJoin(join, terms);
    }
    if (node instanceof Match match) {
      PlanNode input = into(match.input(), terms);
      return new Match(
          input,
          match.graph(),
          match.pattern(),
          Plans.concat(match.conditions(), take(terms, term -> true)),
          match.outputs());
    }
    if (node instanceof UnionAll union) {
      List<Expr> taken = take(terms, term -> true);
      return Plans.mapInputs(
          union,
          input ->
              push(
                  input,
                  substituted(
                      taken,
                      new Project(input, union.outputs(), List.copyOf(input.outputs()))
                          .assignments())));
    }
    if (node instanceof TableScan scan) {
      List<ColumnFilter> filters =
          terms.stream()
              .map(term -> Conditions.asColumnFilter(term, scan))
              .filter(Objects::nonNull)
              .toList();
      return new TableScan(scan.table(), scan.source(), scan.outputs(), scan.columns(), filters);
    }
    List<Symbol> passing = columnsThatPass(node);
    return Trees.mapInputs(
        node,
        input -> push(input, take(terms, term -> passing != null && Trees.covers(passing, term))));
  }

  /** The columns by which rows can be dropped below the node as well as above it; null for none. */
  private static @Nullable List<Symbol> columnsThatPass(PlanNode node) {
    if (node instanceof Aggregate aggregate) {
      return aggregate.keys().isEmpty() ? null : aggregate.keys();
    }
    if (node instanceof Window window) {
      return window.partition();
    }
    boolean rowByRow = node instanceof Unnest || (node instanceof Sort sort && !sort.cutsRows());
    return rowByRow ? node.inputs().get(0).outputs() : null;
  }

  private static PlanNode into(PlanNode input, List<Expr> terms) {
    Set<Symbol> available = new HashSet<>(input.outputs());
    return push(
        input, take(terms, term -> Trees.covers(available, term) && Exprs.isDeterministic(term)));
  }

  private static PlanNode intoProject(Project project, List<Expr> terms) {
    Map<Symbol, Expr> assignments = project.assignments();
    Set<Symbol> available = new HashSet<>(project.input().outputs());
    List<Expr> taken =
        take(
            terms,
            term -> {
              Expr inlined = Exprs.substitute(term, assignments);
              return Exprs.isDeterministic(inlined)
                  && Trees.covers(available, inlined)
                  && size(inlined) <= size(term) + LARGEST_INLINED;
            });
    return project.withInput(push(project.input(), substituted(taken, assignments)));
  }

  private static int size(Expr expr) {
    int size = 1;
    for (Expr child : expr.children()) {
      size += size(child);
    }
    return size;
  }

  private static List<Expr> substituted(List<Expr> terms, Map<Symbol, Expr> assignments) {
    List<Expr> result = new ArrayList<>();
    terms.forEach(term -> result.addAll(Conditions.terms(Exprs.substitute(term, assignments))));
    return result;
  }

  private static PlanNode intoJoin(Join join, List<Expr> terms) {
    Symbol mark = join.mark();
    if (mark != null) {
      boolean marked = terms.remove(mark);
      if (marked || terms.remove(Functions.call("not", mark))) {
        Join plain =
            new Join(
                marked ? Style.SEMI : Style.ANTI,
                join.left(),
                join.right(),
                join.keys(),
                join.condition(),
                null);
        return Plans.extend(
            intoJoin(plain, terms), Map.of(mark, marked ? Literal.TRUE : Literal.FALSE));
      }
    }
    Style style = narrowed(join, terms);
    List<Expr> on = Conditions.terms(join.condition());
    if (style == Style.INNER) {
      on.addAll(take(terms, term -> true));
      on.addAll(Conditions.impliedEqualities(on));
    }
    // A side whose rows all survive takes conditions from above; one whose rows need a partner,
    // from ON.
    PlanNode left =
        style == Style.FULL
            ? apply(join.left())
            : into(join.left(), style == Style.INNER || style == Style.RIGHT ? on : terms);
    PlanNode right =
        style == Style.FULL
            ? apply(join.right())
            : into(join.right(), style == Style.RIGHT ? terms : on);
    return new Join(style, left, right, join.keys(), Exprs.and(on), mark);
  }

  /** An outer join needs no padded rows that a condition above it would drop. */
  private static Style narrowed(Join join, List<Expr> terms) {
    Style style = join.style();
    if (style != Style.LEFT && style != Style.RIGHT && style != Style.FULL) {
      return style;
    }
    Expr condition = Exprs.and(terms);
    boolean keepsLeft =
        style != Style.RIGHT && !Conditions.rejectsNulls(condition, join.right().outputs());
    boolean keepsRight =
        style != Style.LEFT && !Conditions.rejectsNulls(condition, join.left().outputs());
    return keepsLeft
        ? (keepsRight ? Style.FULL : Style.LEFT)
        : (keepsRight ? Style.RIGHT : Style.INNER);
  }

  private static List<Expr> take(List<Expr> terms, Predicate<Expr> wanted) {
    List<Expr> taken = new ArrayList<>();
    terms.removeIf(term -> wanted.test(term) && taken.add(term));
    return taken;
  }
}
