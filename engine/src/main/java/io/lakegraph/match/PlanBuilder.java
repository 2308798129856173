package io.lakegraph.match;

import io.lakegraph.data.Type;
import io.lakegraph.expr.Call;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.function.Functions;
import io.lakegraph.match.operator.Close;
import io.lakegraph.match.operator.Count;
import io.lakegraph.match.operator.DistinctVertices;
import io.lakegraph.match.operator.Expand;
import io.lakegraph.match.operator.Hop;
import io.lakegraph.match.operator.Lookup;
import io.lakegraph.match.operator.Scan;
import io.lakegraph.match.path.PathSearch;
import io.lakegraph.plan.Aggregate;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.plan.Filter;
import io.lakegraph.plan.Join;
import io.lakegraph.plan.Limit;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.Project;
import io.lakegraph.plan.UnionAll;
import io.lakegraph.plan.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns an order of matching into operators that carry only the columns still needed. */
final class PlanBuilder {
  /** Fewer rows than this are too few batches for the workers to share. */
  private static final double FEW_ROWS = 4096;

  /** In nanoseconds: less work than this is not worth waking other threads for. */
  private static final double MUCH_WORK = 300_000;

  /** Merging rows pays if it leaves at most this share of them. */
  private static final double MERGING_GAIN = 0.25;

  /** A bit set merges vertices so cheaply that it pays for more rows than this. */
  private static final double FEWEST_ROWS_MARKED = 32;

  /** Rows, and the column that says how many matches each stands for, if not one. */
  record Weighted(PlanNode node, @Nullable Symbol weight) {
    /** The symbols, then the weight. */
    List<Symbol> carrying(Collection<Symbol> symbols) {
      return Plans.concat(List.copyOf(symbols), weight == null ? List.of() : List.of(weight));
    }
  }

  private final Problem problem;
  private final PlanNode input;
  private final Order whole;

  PlanBuilder(Problem problem, PlanNode input, Order whole) {
    this.problem = problem;
    this.input = input;
    this.whole = whole;
  }

  static boolean isOneEmptyRow(PlanNode node) {
    return node instanceof Values values && values.outputs().isEmpty() && values.rows().size() == 1;
  }

  /** The rows of all the parts, each of which has the needed symbols. */
  static Weighted union(List<Weighted> parts, Collection<Symbol> needed) {
    List<PlanNode> inputs = new ArrayList<>();
    for (Weighted part : parts) {
      List<Expr> columns = new ArrayList<>(needed);
      columns.add(part.weight == null ? Literal.of(1) : part.weight);
      List<Symbol> outputs = Plans.concat(List.copyOf(needed), List.of(newWeight()));
      inputs.add(new Project(part.node, outputs, columns));
    }
    Symbol weight = newWeight();
    return new Weighted(
        new UnionAll(inputs, Plans.concat(List.copyOf(needed), List.of(weight))), weight);
  }

  /** The matches, with those of the needed symbols that the order has and perhaps others. */
  Weighted build(Collection<Symbol> needed) {
    return build(whole, new LinkedHashSet<>(needed));
  }

  private Weighted build(Order order, Set<Symbol> neededAfter) {
    Set<Symbol> needed = new LinkedHashSet<>(neededAfter);
    needed.addAll(Exprs.symbols(order.filters()));
    Order previous = order.previous();
    Weighted moved;
    if (previous == null) {
      List<Symbol> bound = among(input.outputs(), problem.query.vertices());
      moved = new Weighted(Plans.filter(input, notNull(bound)), null);
    } else {
      Set<Symbol> neededBefore = new LinkedHashSet<>(needed);
      neededBefore.addAll(reads(order.move()));
      Weighted before = merge(build(previous, neededBefore), previous, neededBefore);
      moved = apply(order, previous, before, needed);
    }
    return new Weighted(Plans.filter(moved.node, order.filters()), moved.weight);
  }

  static List<Expr> notNull(Collection<? extends Expr> values) {
    List<Expr> conditions = new ArrayList<>();
    for (Expr value : values) {
      conditions.add(Functions.call("not", Functions.call("is null", value)));
    }
    return conditions;
  }

  private static Collection<Symbol> reads(Move move) {
    if (move instanceof Move.LookUp lookUp) {
      return Exprs.symbols(lookUp.keys());
    } else if (move instanceof Move.Follow follow) {
      return List.of(follow.from());
    } else if (move instanceof Move.ListChain list) {
      return list.chain().ends();
    } else if (move instanceof Move.CountShape count) {
      return count.shape().ends();
    } else if (move instanceof Move.SearchPaths search) {
      Set<Symbol> read = Exprs.symbols(search.path().conditions());
      read.addAll(search.stretch().required());
      return Plans.concat(search.stretch().defined(), read);
    } else if (move instanceof Move.JoinPart join) {
      return Exprs.symbols(Condition.expressions(join.conditions()));
    }
    return List.of();
  }

  private Weighted apply(Order order, Order previous, Weighted before, Set<Symbol> needed) {
    Move move = order.move();
    if (move instanceof Move.CountShape count) {
      Symbol weight = problem.demand == Demand.COUNTS ? newWeight() : null;
      List<Symbol> kept = among(before.node.outputs(), needed);
      List<Symbol> outputs = new Weighted(before.node, weight).carrying(kept);
      return new Weighted(
          new Count(before.node, count.shape(), before.weight, weight, outputs), weight);
    }
    if (move instanceof Move.JoinPart join) {
      return join(before, previous.rows(), join, needed);
    }
    return new Weighted(list(move, previous, before, needed), before.weight);
  }

  private PlanNode list(Move move, Order previous, Weighted before, Set<Symbol> needed) {
    PlanNode node = before.node;
    List<Symbol> kept = before.carrying(among(node.outputs(), needed));
    if (move instanceof Move.ScanVertices scan) {
      PlanNode vertices = new Scan(problem.graph, scan.vertex(), scan.labels());
      return isOneEmptyRow(node)
          ? vertices
          : Join.on(Join.Style.INNER, vertices, node, Literal.TRUE);
    }
    if (move instanceof Move.LookUp lookUp) {
      kept.addAll(among(List.of(lookUp.vertex()), needed));
      return new Lookup(node, problem.graph, lookUp.vertex(), lookUp.labels(), lookUp.keys(), kept);
    }
    if (move instanceof Move.Follow follow) {
      Symbol to = follow.edge().other(follow.from());
      Symbol edge = follow.edge().symbol;
      kept.addAll(among(List.of(edge, to), needed));
      boolean spread = previous.rows() < FEW_ROWS && whole.cost() - previous.cost() > MUCH_WORK;
      Hop hop = problem.labels.hop(follow.edge(), follow.from());
      return new Expand(node, follow.from(), hop, edge, to, follow.filter(), spread, kept);
    }
    if (move instanceof Move.ListChain list) {
      List<Symbol> added = new ArrayList<>(list.edges());
      list.chain().middles().forEach(middle -> added.add(middle.vertex()));
      kept.addAll(among(added, needed));
      return new Close(node, list.chain(), list.edges(), kept);
    }
    Move.SearchPaths search = (Move.SearchPaths) move;
    Set<Symbol> wanted = new LinkedHashSet<>(among(search.stretch().defined(), needed));
    node.outputs().forEach(wanted::remove);
    boolean duplicatesMatter = problem.demand != Demand.EXISTENCE || !problem.mayCount();
    return PathSearch.plan(node, problem.graph, search.path(), wanted, duplicatesMatter);
  }

  private Weighted join(Weighted before, double rows, Move.JoinPart join, Set<Symbol> needed) {
    Set<Symbol> neededInPart = new LinkedHashSet<>(needed);
    neededInPart.addAll(reads(join));
    PlanBuilder builder = new PlanBuilder(problem, Values.oneRow(), join.part());
    Weighted part = merge(builder.build(neededInPart), join.part(), neededInPart);
    List<Expr> conditions = Condition.expressions(join.conditions());
    PlanNode joined =
        rows >= join.part().rows()
            ? hashJoin(before.node, part.node, conditions)
            : hashJoin(part.node, before.node, conditions);
    if (before.weight == null || part.weight == null) {
      return new Weighted(joined, before.weight == null ? part.weight : before.weight);
    }
    Symbol weight = newWeight();
    Expr product = Functions.call("*", before.weight, part.weight);
    return new Weighted(Plans.extend(joined, Map.of(weight, product)), weight);
  }

  private static PlanNode hashJoin(PlanNode left, PlanNode right, List<Expr> conditions) {
    List<Join.Key> keys = new ArrayList<>();
    List<Expr> others = new ArrayList<>();
    for (Expr condition : conditions) {
      int before = keys.size();
      if (condition instanceof Call call && call.is("=") && Exprs.isDeterministic(call)) {
        for (int side = 0; side < 2 && keys.size() == before; side++) {
          Expr one = call.arguments().get(side);
          Expr other = call.arguments().get(1 - side);
          if (one.type().layout() == other.type().layout()
              && left.outputs().containsAll(Exprs.symbols(one))
              && right.outputs().containsAll(Exprs.symbols(other))) {
            keys.add(new Join.Key(one, other, false));
          }
        }
      }
      if (keys.size() == before) {
        others.add(condition);
      }
    }
    return new Join(Join.Style.INNER, left, right, keys, Exprs.and(others), null);
  }

  /** Drops the columns that are no longer needed, and where it pays the rows that then repeat. */
  private Weighted merge(Weighted rows, Order order, Set<Symbol> needed) {
    List<Symbol> live = among(rows.node.outputs(), needed);
    Weighted narrow = new Weighted(Plans.select(rows.node, rows.carrying(live)), rows.weight);
    if (!problem.mayCount() || order.rows() < FEWEST_ROWS_MARKED) {
      return narrow;
    }
    double distinct = 1;
    for (Symbol symbol : live) {
      distinct *=
          problem.query.vertices().contains(symbol)
              ? Math.min(
                  problem.labels.population(symbol),
                  order.binding(problem.query.number(symbol)).rows())
              : Double.POSITIVE_INFINITY;
    }
    boolean exists = problem.demand == Demand.EXISTENCE;
    if (exists && live.size() == 1 && Double.isFinite(distinct) && mayRepeat(order)) {
      return new Weighted(new DistinctVertices(narrow.node, problem.graph.vertexCapacity()), null);
    }
    if (!(distinct <= order.rows() * MERGING_GAIN)) {
      return narrow;
    }
    if (exists) {
      return new Weighted(
          live.isEmpty() ? new Limit(narrow.node, 0, 1) : Aggregate.distinct(narrow.node, live),
          null);
    }
    Symbol weight = newWeight();
    AggregateCall total =
        rows.weight == null
            ? AggregateCall.of(weight, "count", List.of())
            : AggregateCall.of(weight, "sum", List.of(rows.weight));
    PlanNode summed = new Aggregate(narrow.node, live, List.of(total));
    return new Weighted(new Filter(summed, Functions.call(">", weight, Literal.of(0))), weight);
  }

  /** Whether the order's last move can give a vertex in more rows than one. */
  private static boolean mayRepeat(Order order) {
    return !(order.move() instanceof Move.ScanVertices || order.move() instanceof Move.CountShape);
  }

  private static Symbol newWeight() {
    return new Symbol("matches", Type.BIGINT);
  }

  private static List<Symbol> among(List<Symbol> symbols, Set<Symbol> needed) {
    List<Symbol> kept = new ArrayList<>(symbols);
    kept.retainAll(needed);
    return kept;
  }
}
