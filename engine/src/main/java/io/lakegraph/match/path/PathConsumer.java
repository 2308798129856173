package io.lakegraph.match.path;

import io.lakegraph.data.Batch;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Job;
import io.lakegraph.graph.table.Lazy;
import java.util.function.BooleanSupplier;

/** One worker's share of a path search: it runs the query's method on each input batch. */
final class PathConsumer implements BatchConsumer {
  private final Context context;
  private final BatchConsumer out;
  private final BooleanSupplier search;

  PathConsumer(PathQuery query, Lazy<Boolean> costsAreValid, Job job, BatchConsumer out) {
    this.out = out;
    context = new Context(query, job, out);
    search =
        switch (query.method) {
          case ENUMERATION -> new Enumeration(context)::run;
          case FRONTIER -> new FrontierSearch(context)::run;
          case BEST_FIRST -> new Selection(context, costsAreValid)::run;
        };
  }

  @Override
  public boolean accept(Batch batch) {
    context.tree.startOver(batch);
    return search.getAsBoolean() && context.matches.flush();
  }

  @Override
  public void finish() {
    out.finish();
  }
}
