package io.lakegraph.match.path;

import static java.util.Objects.requireNonNull;

import io.lakegraph.graph.Direction;
import io.lakegraph.match.GraphPattern.Mode;
import io.lakegraph.match.GraphPattern.Repetition;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/**
 * One shortest path to each end, for a single step that is repeated at least 0 or 1 times and does
 * not depend on the steps before it. That is plain breadth-first search, from both ends if both are
 * known. A shortest walk repeats nothing, so the mode matters only when it returns to its start.
 */
final class FrontierSearch {
  private static final int ROOT = 0;

  private final Context context;
  private final PathQuery query;
  private final PathTree tree;
  private final Repetition repetition;
  private final Move exit;

  /**
   * Whether the shortest walk back to the start could go out and back along one edge, and may not.
   */
  private final boolean closesByOtherEdge;

  /** Whether the start is to be found like any other end, by arriving there. */
  private final boolean arrivesAtStart;

  FrontierSearch(Context context) {
    this.context = context;
    query = context.query;
    tree = context.tree;
    repetition = requireNonNull(query.automaton.repetitionAt(0));
    exit = query.automaton.move(Wave.EXIT);
    Mode mode = query.pattern.mode();
    boolean closes = repetition.min() > 0 && mode != Mode.ACYCLIC;
    closesByOtherEdge =
        closes && mode == Mode.TRAIL && repetition.steps().get(0).direction() == Direction.BOTH;
    arrivesAtStart = closes && !closesByOtherEdge;
  }

  /** Like the methods below, it returns false if no more rows are wanted. */
  boolean run() {
    int capacity = query.graph.vertexCapacity();
    try (Frontier near = Frontier.borrow(capacity);
        Frontier far = Frontier.borrow(capacity)) {
      Wave outward = new Wave(context, near, false);
      if (query.endColumn() < 0 && !closesByOtherEdge) {
        return context.forEachRoot(root -> toEveryEnd(outward));
      }
      Wave inward = new Wave(context, far, true);
      return context.forEachRoot(
          root ->
              query.endColumn() < 0
                  ? toEveryEnd(outward) && emit(closedTrail(outward, inward))
                  : emit(toBoundEnd(outward, inward)));
    }
  }

  private boolean toEveryEnd(Wave wave) {
    Frontier frontier = wave.frontier();
    wave.start(tree.vertex(ROOT), !arrivesAtStart, PathTree.NONE);
    int emitted = repetition.min();
    boolean matched = false;
    while (true) {
      int reached = frontier.size();
      for (int entry = emitted; query.firstMatchSuffices && !matched && entry < reached; entry++) {
        matched = exit.admitsTo(query.graph, frontier.vertex(entry));
      }
      if (!emitEntries(wave, emitted, reached) || !context.matches.afterStep()) {
        return false;
      }
      if (matched || wave.isSpent() || wave.completeLevels() == repetition.max()) {
        return true;
      }
      emitted = reached;
      if (query.endsOnly && !query.firstMatchSuffices) {
        wave.advanceWithoutPaths();
      } else {
        wave.advance();
      }
    }
  }

  private boolean emitEntries(Wave wave, int from, int to) {
    Frontier frontier = wave.frontier();
    if (query.endsOnly) {
      return emitEnds(frontier.vertices(), from, to);
    }
    // The tree mirrors the frontier: each entry's path is the node with its number.
    for (int entry = from; entry < to; entry++) {
      if (entry != ROOT) {
        tree.add(frontier.parent(entry), Wave.STEP, wave.edgeTo(entry), frontier.vertex(entry));
      }
      if (!emit(entry)) {
        return false;
      }
    }
    return true;
  }

  /** Gives out the runs of vertices that have a label the end may have. */
  private boolean emitEnds(int[] vertices, int from, int to) {
    for (int first = from; first < to; ) {
      int end = exit.toLabels() == null ? to : first;
      while (end < to && exit.admitsTo(query.graph, vertices[end])) {
        end++;
      }
      if (!context.matches.addEnds(tree.row(ROOT), vertices, first, end)) {
        return false;
      }
      first = end + 1;
    }
    return true;
  }

  /** Completes a path, if there is one and it may end where it is. */
  private boolean emit(int node) {
    int size = tree.size();
    boolean ends =
        node != PathTree.NONE
            && exit.admitsTo(query.graph, tree.vertex(node))
            && tree.add(node, Wave.EXIT, PathTree.NONE, tree.vertex(node));
    boolean wanted = !ends || context.matches.add(size);
    tree.truncate(size);
    return wanted;
  }

  /** Like the methods below, it returns a node with the path, or {@link PathTree#NONE}. */
  private int toBoundEnd(Wave outward, Wave inward) {
    int end = tree.boundEnd(ROOT);
    if (end != tree.vertex(ROOT) || arrivesAtStart) {
      return connect(ROOT, end, repetition.max(), outward, inward);
    }
    if (closesByOtherEdge) {
      return closedTrail(outward, inward);
    }
    return repetition.min() == 0 ? ROOT : PathTree.NONE;
  }

  /** Tries each first edge in turn, and looks for the way back without it. */
  private int closedTrail(Wave outward, Wave inward) {
    int start = tree.vertex(ROOT);
    int best = PathTree.NONE;
    int limit = repetition.max();
    Expansion firstEdges = new Expansion(context, ROOT);
    for (int first = tree.size(); firstEdges.next(); first = tree.size()) {
      for (int node = first, end = tree.size(); node < end; node++) {
        int closed =
            tree.vertex(node) == start ? node : connect(node, start, limit - 1, outward, inward);
        if (closed != PathTree.NONE) {
          best = closed;
          limit = tree.length(best) - 1;
        }
      }
    }
    return best;
  }

  /**
   * Extends a node by one to {@code limit} edges, other than its own, to a vertex. The side with
   * fewer edges to read takes the next level. As no two earlier levels met, the first vertex that
   * both sides have seen is on a shortest path.
   */
  private int connect(int node, int end, int limit, Wave outward, Wave inward) {
    boolean closed = tree.vertex(node) == end;
    outward.start(tree.vertex(node), !closed, tree.edge(node));
    inward.start(end, true, tree.edge(node));
    for (int length = 0; length < limit && !outward.isSpent() && !inward.isSpent(); length++) {
      boolean out = (closed && length == 0) || outward.levelEdges() <= inward.levelEdges();
      int meeting = out ? meet(outward, inward.frontier()) : meet(inward, outward.frontier());
      if (meeting != PathTree.NONE) {
        return pathThrough(meeting, node, outward, inward);
      }
    }
    return PathTree.NONE;
  }

  /** Expands one level, but stops at a vertex that the other side has seen, and returns that. */
  private static int meet(Wave wave, Frontier other) {
    Frontier frontier = wave.frontier();
    for (int level = wave.completeLevels(); wave.completeLevels() == level; ) {
      int entry = frontier.size();
      for (wave.advance(); entry < frontier.size(); entry++) {
        if (other.hasSeen(frontier.vertex(entry))) {
          return frontier.vertex(entry);
        }
      }
    }
    return PathTree.NONE;
  }

  private int pathThrough(int meeting, int node, Wave outward, Wave inward) {
    Frontier near = outward.frontier();
    IntArrayList entries = new IntArrayList();
    for (int entry = near.entryOf(meeting); entry != 0; entry = near.parent(entry)) {
      entries.add(entry);
    }
    int path = node;
    while (!entries.isEmpty()) {
      int entry = entries.popInt();
      path = extend(path, outward.edgeTo(entry), near.vertex(entry));
    }
    Frontier far = inward.frontier();
    for (int entry = far.entryOf(meeting); entry != 0; entry = far.parent(entry)) {
      path = extend(path, inward.edgeTo(entry), far.vertex(far.parent(entry)));
    }
    return path;
  }

  private int extend(int path, long edge, int vertex) {
    tree.add(path, Wave.STEP, edge, vertex);
    return tree.size() - 1;
  }
}
