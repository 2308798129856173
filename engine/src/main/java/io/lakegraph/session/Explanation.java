package io.lakegraph.session;

import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.error.Secrets;
import io.lakegraph.exec.Executor;
import io.lakegraph.plan.PlanNode;
import io.lakegraph.plan.Shared;
import io.lakegraph.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs EXPLAIN and EXPLAIN ANALYZE. */
final class Explanation {
  private final List<List<String>> lines = new ArrayList<>();
  private final Set<Object> shownShared = new HashSet<>();
  private final @Nullable Executor profile;

  private Explanation(@Nullable Executor profile) {
    this.profile = profile;
  }

  /** With ANALYZE the statement really runs, and an INSERT writes. */
  static String explain(Run run, Statement.Explain explain, ResultHandler handler) {
    Statement statement = explain.statement();
    try (Executor executor = Executor.profiling(run.job())) {
      PlanNode plan;
      String summary = "";
      if (statement instanceof Statement.Read read) {
        plan = run.plan(read.query());
        if (explain.analyze()) {
          executor.flow(plan).run(worker -> batch -> true);
        }
      } else if (explain.analyze()) {
        Writing writing = new Writing(run, statement);
        plan = writing.plan();
        summary = writing.execute(executor);
      } else {
        boolean joinsOnGraphs = run.state().settings().joinsOnGraphs();
        plan = Writing.plan(run.binder().write(statement, joinsOnGraphs), joinsOnGraphs);
      }
      Explanation explanation = new Explanation(explain.analyze() ? executor : null);
      explanation.add(plan, 0);
      Delivery.deliver(List.of(new Field("plan", Type.VARCHAR)), explanation.lines, handler);
      return summary;
    }
  }

  private void add(PlanNode node, int depth) {
    boolean repeats = node instanceof Shared shared && !shownShared.add(shared.key());
    lines.add(
        List.of(
            "  ".repeat(depth)
                + Secrets.mask(node.describe())
                + (repeats ? ", as above" : "")
                + (profile == null ? "" : "  [" + profile.statistics(node) + "]")));
    if (!repeats) {
      node.inputs().forEach(input -> add(input, depth + 1));
    }
  }
}
