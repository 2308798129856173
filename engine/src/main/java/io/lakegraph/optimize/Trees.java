package io.lakegraph.optimize;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.match.GraphPattern;
import io.lakegraph.match.Match;
import io.lakegraph.plan.Aggregate;
import io.lakegraph.plan.DependentJoin;
import io.lakegraph.plan.Filter;
import io.lakegraph.plan.Join;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Project;
import io.lakegraph.plan.Recursion;
import io.lakegraph.plan.Shared;
import io.lakegraph.plan.Sort;
import io.lakegraph.plan.Unnest;
import io.lakegraph.plan.Values;
import io.lakegraph.plan.Window;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Questions about plans that several rewrites ask. None looks inside a {@link Shared}. */
final class Trees {
  private Trees() {}

  static PlanNode mapInputs(PlanNode node, UnaryOperator<PlanNode> rewrite) {
    return node instanceof Shared ? node : Plans.mapInputs(node, rewrite);
  }

  static boolean contains(PlanNode node, Predicate<PlanNode> test) {
    if (test.test(node)) {
      return true;
    }
    for (PlanNode input : node instanceof Shared ? List.<PlanNode>of() : node.inputs()) {
      if (contains(input, test)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the rows change from one round of a recursion around the node to the next. */
  static boolean readsPreviousRound(PlanNode node) {
    if (node instanceof Recursion || node instanceof Shared) {
      return false;
    }
    return node instanceof Recursion.PreviousRound
        || node.inputs().stream().anyMatch(Trees::readsPreviousRound);
  }

  static boolean isOneRow(PlanNode node) {
    return node instanceof Values values && values.outputs().isEmpty() && values.rows().size() == 1;
  }

  static boolean covers(Collection<Symbol> available, Expr expr) {
    return available.containsAll(Exprs.symbols(expr));
  }

  /** Whether the node or one below it reads any of the symbols. */
  static boolean uses(PlanNode node, Set<Symbol> symbols) {
    return contains(node, part -> !Collections.disjoint(reads(part), symbols));
  }

  /** The symbols that the node itself reads. The set is the caller's. */
  static Set<Symbol> reads(PlanNode node) {
    List<Expr> exprs = new ArrayList<>();
    if (node instanceof Filter filter) {
      exprs.add(filter.condition());
    } else if (node instanceof Project project) {
      exprs.addAll(project.expressions());
    } else if (node instanceof Join join) {
      exprs.add(join.condition());
      join.keys().forEach(key -> exprs.addAll(List.of(key.left(), key.right())));
    } else if (node instanceof DependentJoin dependent) {
      exprs.addAll(reads(dependent.join()));
      exprs.addAll(dependent.parameters().values());
    } else if (node instanceof Aggregate aggregate) {
      exprs.addAll(aggregate.keys());
      aggregate.calls().forEach(call -> exprs.addAll(call.expressions()));
    } else if (node instanceof Window window) {
      exprs.addAll(window.partition());
      window.order().forEach(key -> exprs.add(key.symbol()));
      window.calls().forEach(call -> exprs.addAll(call.expressions()));
    } else if (node instanceof Sort sort) {
      sort.keys().forEach(key -> exprs.add(key.symbol()));
    } else if (node instanceof Unnest unnest) {
      exprs.add(unnest.array());
    } else if (node instanceof Match match) {
      exprs.addAll(match.conditions());
      match.pattern().paths().forEach(path -> addPath(path, exprs));
    }
    return Exprs.symbols(exprs);
  }

  private static void addPath(GraphPattern.PathPattern path, List<Expr> exprs) {
    exprs.add(path.start());
    exprs.addAll(path.conditions());
    for (GraphPattern.Link link : path.links()) {
      exprs.add(link.to());
      if (link instanceof GraphPattern.Repetition repetition) {
        exprs.addAll(repetition.conditions());
        repetition.steps().forEach(step -> addStep(step, exprs));
      } else {
        addStep((GraphPattern.Step) link, exprs);
      }
    }
  }

  private static void addStep(GraphPattern.Step step, List<Expr> exprs) {
    exprs.add(step.edge());
    Expr cost = step.cost();
    if (cost != null) {
      exprs.add(cost);
    }
  }

  /** The vertices and edges that every match has: those outside repetitions. */
  static Set<Symbol> fixedElements(Match match) {
    Set<Symbol> elements = new LinkedHashSet<>();
    for (GraphPattern.PathPattern path : match.pattern().paths()) {
      elements.add(path.start());
      for (GraphPattern.Link link : path.links()) {
        elements.add(link.to());
        if (link instanceof GraphPattern.Step step) {
          elements.add(step.edge());
        }
      }
    }
    return elements;
  }

  /** The match over other rows, all of whose columns it passes on. */
  static Match over(Match match, PlanNode input, List<Expr> moreConditions) {
    Set<Symbol> outputs = new LinkedHashSet<>(input.outputs());
    outputs.addAll(match.outputs());
    return new Match(
        input,
        match.graph(),
        match.pattern(),
        Plans.concat(match.conditions(), moreConditions),
        List.copyOf(outputs));
  }
}
