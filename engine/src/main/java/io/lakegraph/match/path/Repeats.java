package io.lakegraph.match.path;

import io.lakegraph.match.GraphPattern.Mode;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.function.IntPredicate;

/**
 * Tells whether a node repeats something on its own path: an edge under TRAIL, otherwise a vertex.
 *
 * <p>A short path is simply walked back. For long ones an index holds the lowest node with each
 * element, and the walk stops there, so that a step along a chain takes constant time.
 */
final class Repeats {
  private static final int LONGEST_UNINDEXED = 16;

  private final PathTree tree;
  private final Mode mode;
  private final Long2IntOpenHashMap lowestNodes = new Long2IntOpenHashMap();

  /** The nodes below this number are in the index. */
  private int indexed;

  Repeats(PathTree tree, PathQuery query) {
    this.tree = tree;
    mode = query.pattern.mode();
    lowestNodes.defaultReturnValue(Integer.MAX_VALUE);
  }

  /** Whether the node's last move is one that the path mode forbids. */
  boolean breaksMode(int node) {
    if (mode == Mode.WALK || tree.edge(node) == PathTree.NONE) {
      return false;
    }
    if (mode == Mode.SIMPLE && leaves(node, tree.start(node))) {
      return true;
    }
    long element = element(node);
    for (int at = tree.parent(node), lowest = lowestCandidate(node);
        at >= lowest;
        at = tree.parent(at)) {
      if (element(at) == element && isExclusive(at)) {
        return true;
      }
    }
    return false;
  }

  /** The first node after an ancestor that breaks the mode, or {@link PathTree#NONE}. */
  int firstBreak(int ancestor, int node) {
    int first = PathTree.NONE;
    for (int at = node; at != ancestor; at = tree.parent(at)) {
      first = breaksMode(at) ? at : first;
    }
    return first;
  }

  /** Whether the path has been in the node's state before, so that it could go round for ever. */
  boolean repeatsState(int node) {
    for (int at = tree.parent(node), lowest = lowestCandidate(node);
        at >= lowest;
        at = tree.parent(at)) {
      if (tree.haveSameState(at, node)) {
        return true;
      }
    }
    return false;
  }

  /**
   * A test for the descendants of a node that fails those which clash with the path to that node,
   * or which can never be completed because they have left the vertex where they have to end.
   */
  IntPredicate compatibleWith(int prefix, int end) {
    LongSet taken = new LongOpenHashSet();
    for (int at = prefix; at != PathTree.NONE; at = tree.parent(at)) {
      if (isExclusive(at) || (mode == Mode.SIMPLE && tree.vertex(at) != end)) {
        taken.add(element(at));
      }
    }
    return node ->
        tree.edge(node) == PathTree.NONE
            || (!taken.contains(element(node)) && (mode == Mode.TRAIL || !leaves(node, end)));
  }

  /** Whether the node's edge starts at the vertex, and is not the path's first. */
  private boolean leaves(int node, int vertex) {
    return tree.length(node) > 1 && tree.vertex(tree.parent(node)) == vertex;
  }

  /** A SIMPLE path may end where it started. */
  private boolean isExclusive(int node) {
    return mode != Mode.SIMPLE || tree.length(node) > 0;
  }

  private long element(int node) {
    return mode == Mode.TRAIL ? tree.edge(node) : tree.vertex(node);
  }

  private int lowestCandidate(int node) {
    if (tree.length(node) <= LONGEST_UNINDEXED) {
      return 0;
    }
    for (; indexed <= tree.parent(node); indexed++) {
      lowestNodes.putIfAbsent(element(indexed), indexed);
    }
    return lowestNodes.get(element(node));
  }

  /** To be called before the nodes from this one on are removed. */
  void forgetFrom(int first) {
    for (; indexed > first; indexed--) {
      lowestNodes.remove(element(indexed - 1), indexed - 1);
    }
  }
}
