package io.lakegraph.match.path;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.IntPredicate;

/**
 * The best paths between two vertices under TRAIL, SIMPLE or ACYCLIC, by Lawler's partitioning, of
 * which Yen's method for the k shortest paths is a case.
 *
 * <p>A <i>branch</i> is the set of paths that begin with a prefix and go on by none of some moves.
 * Its best walk that keeps clear of the prefix bounds it from below. The branch with the lowest
 * bound is taken: its walk is an answer if it obeys the mode, and the rest of the branch is split
 * by where a path first leaves that walk. Some patterns make this take exponential time, as they
 * would any method.
 */
final class RestrictedSearch {
  private final Context context;
  private final PathTree tree;
  private final int end;
  private final DeepeningSearch walks;
  private final PriorityQueue<Branch> branches =
      new PriorityQueue<>(
          Comparator.comparingDouble(Branch::bound).thenComparing(Branch::isUnsolved));

  /**
   * A set of paths.
   *
   * @param excluded children of the prefix
   * @param best the branch's best walk, or {@link PathTree#NONE} before it is looked for
   */
  private record Branch(int prefix, IntList excluded, double bound, int best) {
    boolean isUnsolved() {
      return best == PathTree.NONE;
    }
  }

  RestrictedSearch(Context context, int root, int end) {
    this.context = context;
    this.end = end;
    tree = context.tree;
    walks = new DeepeningSearch(context, end, BestFirstSearch.UNGUIDED);
    branches.add(new Branch(root, IntList.of(), 0, PathTree.NONE));
  }

  /** Gives the selected paths to a receiver, and returns false as soon as that does. */
  boolean run(IntPredicate receiver) {
    PathQuery query = context.query;
    long wanted = query.keepsAllShortest ? Long.MAX_VALUE : query.count;
    double heaviest = Double.POSITIVE_INFINITY;
    while (wanted > 0 && !branches.isEmpty() && branches.element().bound() <= heaviest) {
      Branch branch = branches.remove();
      if (branch.isUnsolved()) {
        solve(branch);
        continue;
      }
      int firstBreak = tree.repeats().firstBreak(branch.prefix(), branch.best());
      if (firstBreak == PathTree.NONE) {
        if (!receiver.test(branch.best())) {
          return false;
        }
        wanted--;
        heaviest = query.keepsAllShortest ? branch.bound() : heaviest;
      }
      split(branch, firstBreak == PathTree.NONE ? branch.best() : firstBreak);
    }
    return true;
  }

  private void solve(Branch branch) {
    int size = tree.size();
    IntPredicate allowed =
        tree.repeats()
            .compatibleWith(branch.prefix(), end)
            .and(node -> !tree.isComplete(node) || tree.vertex(node) == end)
            .and(node -> !isExcluded(node, branch));
    IntArrayList best = walks.find(branch.prefix(), 1, false, allowed).walks();
    if (best.isEmpty()) {
      tree.truncate(size);
    } else {
      int kept = tree.retainPathTo(size, best.getInt(0));
      branches.add(new Branch(branch.prefix(), branch.excluded(), tree.weight(kept), kept));
    }
  }

  private boolean isExcluded(int node, Branch branch) {
    if (tree.parent(node) == branch.prefix()) {
      for (int i = 0; i < branch.excluded().size(); i++) {
        int excluded = branch.excluded().getInt(i);
        if (tree.move(node) == tree.move(excluded) && tree.edge(node) == tree.edge(excluded)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Adds a branch for each place where a path can leave the way to a node. */
  private void split(Branch branch, int last) {
    for (int node = last; node != branch.prefix(); node = tree.parent(node)) {
      IntList excluded = IntArrayList.of(node);
      if (tree.parent(node) == branch.prefix()) {
        excluded.addAll(branch.excluded());
      }
      branches.add(new Branch(tree.parent(node), excluded, branch.bound(), PathTree.NONE));
    }
  }
}
