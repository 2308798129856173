package io.lakegraph.match.path;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;

/**
 * The best walks to one known end. By length, it searches under a limit that rises until it has
 * enough, and drops each walk that is too far from the end to keep within the limit; so the search
 * meets the one back from the end half way. By cost, it is one search that stops early.
 */
final class DeepeningSearch {
  /** The limit also rises by this share of itself, so that long paths take few attempts. */
  private static final int GROWTH_SHARE = 8;

  private final Context context;
  private final EndDistances distances;
  private final IntToDoubleFunction leastToEnd;
  private int limit;
  private boolean limitMattered;

  /** Complete walks, lightest first, and the search that knows their alternatives. */
  record Found(BestFirstSearch search, IntArrayList walks) {}

  DeepeningSearch(Context context, int end, IntToDoubleFunction leastToEnd) {
    this.leastToEnd = leastToEnd;
    this.context = context;
    distances = new EndDistances(context, end);
  }

  /** Takes the arguments of {@link BestFirstSearch}; only walks to the end may be completed. */
  Found find(int origin, int count, boolean keepsTies, IntPredicate allowed) {
    PathTree tree = context.tree;
    int size = tree.size();
    IntPredicate promising =
        context.query.weighted ? allowed : node -> isWithinLimit(node) && allowed.test(node);
    for (long next = tree.length(origin) + 1L; ; next += 1 + next / GROWTH_SHARE) {
      limit = (int) Math.min(next, context.query.maxLength);
      limitMattered = false;
      BestFirstSearch search =
          new BestFirstSearch(context, origin, count, keepsTies, promising, leastToEnd);
      IntArrayList walks = search.first(count);
      if (walks.size() == count || !limitMattered || limit == context.query.maxLength) {
        return new Found(search, walks);
      }
      tree.truncate(size);
    }
  }

  private boolean isWithinLimit(int node) {
    int vertex = context.tree.vertex(node);
    distances.learn(1);
    if (distances.mayBeWithin(vertex, limit - context.tree.length(node))) {
      return true;
    }
    limitMattered = limitMattered || distances.mayBeWithin(vertex, Integer.MAX_VALUE - 1);
    return false;
  }
}
