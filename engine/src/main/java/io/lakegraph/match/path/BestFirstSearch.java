package io.lakegraph.match.path;

import io.lakegraph.algorithm.kernel.WeightHeap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;

/**
 * Gives the best walks from one node, lightest first: Dijkstra's method on the states of the
 * automaton, which with unit weights is breadth-first search. It ignores the path mode.
 *
 * <p>A node is dropped when enough others in its state are no heavier and have used no more rounds.
 * When all shortest walks are wanted, a node that equals another in both is not expanded but kept
 * as that one's <i>alternative</i>, so that exponentially many walks take little room.
 */
final class BestFirstSearch {
  /**
   * This share of the open nodes is expanded at once, to evaluate costs in batches. A few of them
   * are then beaten by each other's children, which wastes work but harms no answer.
   */
  private static final int BATCH_SHARE = 64;

  static final IntToDoubleFunction UNGUIDED = vertex -> 0;

  private final Context context;
  private final PathTree tree;
  private final int count;
  private final boolean keepsTies;
  private final IntPredicate allowed;
  private final IntToDoubleFunction leastToEnd;
  private final WeightHeap open = new WeightHeap();
  private final WeightHeap complete = new WeightHeap();

  /** Nodes are chained by the hash of their state; this has the head of each chain. */
  private final Int2IntOpenHashMap latest = new Int2IntOpenHashMap();

  /** By node, counted from {@code firstNode}: the next in its chain, and its next alternative. */
  private final IntArrayList earlier = new IntArrayList();

  private final IntArrayList alternatives = new IntArrayList();
  private final int firstNode;
  private final int origin;

  /**
   * Starts a search that adds its nodes to the end of the tree.
   *
   * @param count how many walks are kept for each state
   * @param keepsTies whether to keep, instead, all those of the least weight
   * @param leastToEnd by vertex, a weight that no walk from there to its end is below, as in A*
   */
  BestFirstSearch(
      Context context,
      int origin,
      int count,
      boolean keepsTies,
      IntPredicate allowed,
      IntToDoubleFunction leastToEnd) {
    this.leastToEnd = leastToEnd;
    this.context = context;
    this.origin = origin;
    this.count = count;
    this.keepsTies = keepsTies;
    this.allowed = allowed;
    tree = context.tree;
    firstNode = tree.size();
    latest.defaultReturnValue(PathTree.NONE);
    enqueue(origin);
  }

  boolean isExhausted() {
    return open.isEmpty() && complete.isEmpty();
  }

  /**
   * The next complete walk if it is certain by now, or else {@link PathTree#NONE} after some work.
   */
  int poll() {
    while (!complete.isEmpty() && isCertain(complete.leastWeight())) {
      int node = complete.take();
      if (isStillWanted(node)) {
        return node;
      }
    }
    if (!open.isEmpty()) {
      expandLightest();
    }
    return PathTree.NONE;
  }

  /** The next complete walks, as many as there are up to a limit. */
  IntArrayList first(int limit) {
    IntArrayList walks = new IntArrayList();
    while (walks.size() < limit && !isExhausted()) {
      int node = poll();
      if (node != PathTree.NONE) {
        walks.add(node);
      }
    }
    return walks;
  }

  /** Another node in the same state and of the same weight, or {@link PathTree#NONE}. */
  int nextAlternative(int node) {
    return node < firstNode ? PathTree.NONE : alternatives.getInt(node - firstNode);
  }

  private boolean isCertain(double weight) {
    return open.isEmpty()
        || (keepsTies ? weight < open.leastWeight() : weight <= open.leastWeight());
  }

  private void expandLightest() {
    IntArrayList parents = new IntArrayList();
    double least = open.leastWeight();
    int early = context.query.weighted ? open.size() / BATCH_SHARE : 0;
    while (!open.isEmpty()
        && parents.size() < context.job.batchRows()
        && (parents.size() < early || open.leastWeight() == least)) {
      int node = open.take();
      if (isStillWanted(node)) {
        parents.add(node);
      }
    }
    Expansion expansion = new Expansion(context, parents.toIntArray());
    for (int first = tree.size(); expansion.next(); first = tree.size()) {
      tree.retain(first, this::admit);
    }
  }

  private boolean admit(int node) {
    if (!allowed.test(node)) {
      return false;
    }
    int hash = tree.hashOfState(node);
    int head = latest.get(hash);
    if (isBeaten(node, head)) {
      return false;
    }
    int twin = keepsTies ? twinOf(node, head) : PathTree.NONE;
    earlier.add(head);
    if (twin == PathTree.NONE) {
      alternatives.add(PathTree.NONE);
      latest.put(hash, node);
      enqueue(node);
    } else {
      alternatives.add(alternatives.set(twin - firstNode, node));
    }
    return true;
  }

  private void enqueue(int node) {
    if (tree.isComplete(node)) {
      complete.add(tree.weight(node), node);
      return;
    }
    double ahead = leastToEnd.applyAsDouble(tree.vertex(node));
    if (ahead < Double.POSITIVE_INFINITY) {
      open.add(tree.weight(node) + ahead, node);
    }
  }

  private boolean isStillWanted(int node) {
    return count > 0 && (node == origin || !isBeaten(node, latest.get(tree.hashOfState(node))));
  }

  private boolean isBeaten(int node, int head) {
    double weight = tree.weight(node);
    int better = 0;
    for (int other = head;
        other != PathTree.NONE && better < count;
        other = earlier.getInt(other - firstNode)) {
      boolean ahead =
          tree.weight(other) < weight
              || (tree.weight(other) == weight && other < node && !keepsTies);
      if (ahead && tree.rounds(other) <= tree.rounds(node) && tree.haveSameState(node, other)) {
        better++;
      }
    }
    return better == count;
  }

  private int twinOf(int node, int head) {
    int other = head;
    while (other != PathTree.NONE
        && !(tree.weight(other) == tree.weight(node)
            && tree.rounds(other) == tree.rounds(node)
            && tree.haveSameState(node, other))) {
      other = earlier.getInt(other - firstNode);
    }
    return other;
  }
}
