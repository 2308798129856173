package io.lakegraph.match.path;

import static java.util.Objects.requireNonNull;

import io.lakegraph.graph.table.Lazy;
import io.lakegraph.match.GraphPattern.Mode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntToDoubleFunction;

/**
 * Finds the best paths to each end. It finds the best <i>walks</i>; where those also obey the path
 * mode, as they mostly do, they are the answer. The other ends go to a {@link RestrictedSearch}.
 */
final class Selection {
  private final Context context;
  private final PathQuery query;
  private final PathTree tree;
  private final Lazy<Boolean> costsAreValid;
  private final Lazy<EndCosts> endCosts;

  /** The nodes whose paths break the mode. */
  private final BitSet broken = new BitSet();

  /** Nodes that are known to have no alternative, nor any on the way to them. */
  private final BitSet withoutChoice = new BitSet();

  /** By end: the walks found so far, while there are too few to say if they are the answer. */
  private final Map<Integer, IntArrayList> undecided = new LinkedHashMap<>();

  private final IntArrayList hardEnds = new IntArrayList();
  private boolean matched;

  Selection(Context context, Lazy<Boolean> costsAreValid) {
    this.context = context;
    this.costsAreValid = costsAreValid;
    endCosts = new Lazy<>(() -> new EndCosts(context));
    query = context.query;
    tree = context.tree;
  }

  /** Like the methods below, it returns false if no more rows are wanted. */
  boolean run() {
    return context.forEachRoot(this::search);
  }

  private boolean search(int root) {
    broken.clear();
    withoutChoice.clear();
    withoutChoice.set(root);
    undecided.clear();
    hardEnds.clear();
    matched = false;
    if (!findWalks(root)) {
      return false;
    }
    for (IntArrayList group : undecided.values()) {
      if (!decide(group)) {
        return false;
      }
    }
    for (int i = 0; i < hardEnds.size() && !isSettled(); i++) {
      tree.truncate(root + 1);
      if (!new RestrictedSearch(context, root, hardEnds.getInt(i)).run(this::emit)) {
        return false;
      }
    }
    return true;
  }

  private boolean isSettled() {
    return matched && query.firstMatchSuffices;
  }

  private boolean noteIfBroken(int node) {
    if (query.pattern.mode() != Mode.WALK) {
      broken.set(node, broken.get(tree.parent(node)) || tree.repeats().breaksMode(node));
    }
    return true;
  }

  private boolean findWalks(int root) {
    boolean oneEnd = query.endColumn() >= 0 && query.selectsByEndAlone();
    if (oneEnd && (!query.weighted || costsAreValid.get())) {
      int end = tree.boundEnd(root);
      IntToDoubleFunction leastToEnd =
          query.weighted
              ? endCosts.get().between(tree.vertex(root), end)
              : BestFirstSearch.UNGUIDED;
      DeepeningSearch.Found found =
          new DeepeningSearch(context, end, leastToEnd)
              .find(root, query.count, query.keepsAllShortest, this::noteIfBroken);
      return takeAll(found.search(), found.walks());
    }
    BestFirstSearch walks =
        new BestFirstSearch(
            context,
            root,
            query.count,
            query.keepsAllShortest,
            this::noteIfBroken,
            BestFirstSearch.UNGUIDED);
    // A search by cost meets every cost it can, and fails on an invalid one, before it gives a row.
    return query.weighted ? takeAll(walks, walks.first(Integer.MAX_VALUE)) : takeAsFound(walks);
  }

  private boolean takeAsFound(BestFirstSearch walks) {
    while (!walks.isExhausted() && !isSettled()) {
      int node = walks.poll();
      if (!(node == PathTree.NONE ? context.matches.afterStep() : take(walks, node))) {
        return false;
      }
    }
    return true;
  }

  private boolean takeAll(BestFirstSearch walks, IntArrayList found) {
    for (int i = 0; i < found.size(); i++) {
      if (!take(walks, found.getInt(i))) {
        return false;
      }
    }
    return true;
  }

  private boolean take(BestFirstSearch walks, int node) {
    if (query.keepsAllShortest) {
      return takeWithAlternatives(walks, node);
    }
    if (query.pattern.mode() == Mode.WALK) {
      return emit(node);
    }
    IntArrayList group = undecided.computeIfAbsent(tree.vertex(node), end -> new IntArrayList());
    group.add(node);
    return group.size() < query.count
        || decide(requireNonNull(undecided.remove(tree.vertex(node))));
  }

  private boolean decide(IntArrayList walksToOneEnd) {
    if (walksToOneEnd.intStream().anyMatch(broken::get)) {
      hardEnds.add(tree.vertex(walksToOneEnd.getInt(0)));
      return true;
    }
    return walksToOneEnd.intStream().allMatch(this::emit);
  }

  /** Goes through every choice of alternatives on the way back to the root, like an odometer. */
  private boolean takeWithAlternatives(BestFirstSearch walks, int last) {
    IntArrayList choices = new IntArrayList();
    int size = tree.size();
    boolean anyObeysMode = false;
    int node = last;
    for (boolean first = true; node != PathTree.NONE; first = false) {
      context.job.checkCancelled();
      for (; !withoutChoice.get(node); node = tree.parent(node)) {
        choices.add(node);
      }
      while (first
          && !choices.isEmpty()
          && walks.nextAlternative(choices.topInt()) == PathTree.NONE) {
        node = choices.popInt();
        withoutChoice.set(node);
      }
      int path = broken.get(node) ? PathTree.NONE : replay(node, choices);
      anyObeysMode |= path != PathTree.NONE;
      if (path != PathTree.NONE && !emit(path)) {
        return false;
      }
      tree.truncate(size);
      node = PathTree.NONE;
      while (node == PathTree.NONE && !choices.isEmpty()) {
        node = walks.nextAlternative(choices.popInt());
      }
    }
    if (!anyObeysMode) {
      hardEnds.add(tree.vertex(last));
    }
    return true;
  }

  /** A node extended by moves, given last first; {@link PathTree#NONE} if they break the mode. */
  private int replay(int node, IntArrayList moves) {
    int path = node;
    for (int i = moves.size() - 1; i >= 0; i--) {
      int move = moves.getInt(i);
      path = tree.parent(move) == path ? move : tree.addLike(path, move);
      if (tree.repeats().breaksMode(path)) {
        return PathTree.NONE;
      }
    }
    return path;
  }

  private boolean emit(int node) {
    matched = true;
    return context.matches.add(node);
  }
}
