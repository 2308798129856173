package io.lakegraph.match.path;

import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Job;
import java.util.function.IntPredicate;

/** What the searches of one worker have in common. */
final class Context {
  final PathQuery query;
  final Job job;
  final PathTree tree;
  final MoveEvaluator evaluator;
  final Matches matches;

  Context(PathQuery query, Job job, BatchConsumer out) {
    this.query = query;
    this.job = job;
    tree = new PathTree(query);
    evaluator = new MoveEvaluator(query, tree);
    matches = new Matches(query, tree, job, out);
  }

  /**
   * Searches from each input row that can match, in turn and on an empty tree.
   *
   * @param search takes the row's root, and returns false if no more rows are wanted
   */
  boolean forEachRoot(IntPredicate search) {
    for (int row = 0; row < tree.input().size(); row++) {
      job.checkCancelled();
      tree.truncate(0);
      if (tree.addRoot(row) && !search.test(0)) {
        return false;
      }
    }
    return true;
  }
}
