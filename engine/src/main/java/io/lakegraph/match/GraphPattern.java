package io.lakegraph.match;

import io.lakegraph.error.Position;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Symbol;
import io.lakegraph.graph.Direction;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Path patterns that are joined on their shared variables. Every vertex and edge has a symbol,
 * named or not, whose type carries the labels it may have; a symbol that occurs twice is one
 * element.
 */
public record GraphPattern(List<PathPattern> paths) {
  /** Stands for a repetition with no upper bound. */
  public static final int UNBOUNDED = Integer.MAX_VALUE;

  /** What a path may repeat. */
  public enum Mode {
    WALK,
    TRAIL,
    SIMPLE,
    ACYCLIC
  }

  /** Which of the paths between each pair of ends are kept. */
  public enum Selector {
    ALL,
    /** The {@code count} paths of fewest edges; ANY and ANY SHORTEST are this with a count of 1. */
    SHORTEST,
    ALL_SHORTEST,
    /** The {@code count} paths of least cost. */
    CHEAPEST
  }

  /** One step or repetition along a path, from the vertex before it to {@link #to()}. */
  public sealed interface Link {
    Symbol to();
  }

  /**
   * One edge.
   *
   * @param cost a DOUBLE that the edge adds to its path's cost, or null to add 1
   */
  public record Step(Symbol edge, Direction direction, Symbol to, @Nullable Expr cost)
      implements Link {}

  /**
   * A chain of steps walked {@code min} to {@code max} times, each round starting where the one
   * before ended. The chain's symbols are its own; after the repetition they hold the last round's
   * elements, or NULL after no round.
   *
   * @param conditions hold in every round; they may also read the match's input and the variables
   *     to the left of the repetition
   * @param previous maps a symbol of the chain to one for its value in the round before; a
   *     condition that reads such a symbol is not applied to the first round
   */
  public record Repetition(
      Symbol start,
      List<Step> steps,
      List<Expr> conditions,
      Map<Symbol, Symbol> previous,
      int min,
      int max,
      Symbol to,
      Position position)
      implements Link {}

  /**
   * A vertex and the links that follow it.
   *
   * @param path the PATH variable, if the pattern names one
   * @param conditions those written inside a pattern that has a selector, which hold before it
   *     selects; without a selector they are among the match's own
   * @param backward whether this is the written pattern read from its far end; its path, and the
   *     last round of each repetition, are still those of the written one
   */
  public record PathPattern(
      Symbol start,
      List<Link> links,
      Mode mode,
      Selector selector,
      int count,
      @Nullable Symbol path,
      List<Expr> conditions,
      boolean backward) {
    public PathPattern(
        Symbol start,
        List<Link> links,
        Mode mode,
        Selector selector,
        int count,
        @Nullable Symbol path,
        List<Expr> conditions) {
      this(start, links, mode, selector, count, path, conditions, false);
    }

    public PathPattern withConditions(List<Expr> newConditions) {
      return new PathPattern(start, links, mode, selector, count, path, newConditions, backward);
    }

    public Symbol end() {
      return links.isEmpty() ? start : links.get(links.size() - 1).to();
    }
  }
}
