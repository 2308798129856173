package io.lakegraph.session;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.connector.TableSource;
import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import java.util.List;

/** Batches in memory, as a table. */
record BatchSource(List<Field> columns, List<Batch> batches) implements TableSource {
  @Override
  public double estimatedRows() {
    return batches.stream().mapToDouble(Batch::size).sum();
  }

  @Override
  public Flow scan(List<String> wanted, List<ColumnFilter> filters, Job job) {
    int[] positions = wanted.stream().mapToInt(name -> Field.indexOf(columns, name)).toArray();
    return job.morsels(
        "reading appended rows",
        batches.size(),
        (morsel, worker, out) -> job.emit(batches.get(morsel).select(positions), out));
  }
}
