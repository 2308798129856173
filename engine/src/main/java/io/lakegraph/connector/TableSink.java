package io.lakegraph.connector;

import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.Worker;

/** One statement's write. Nothing of it is visible before {@link #commit}. */
public interface TableSink extends AutoCloseable {
  /**
   * The consumer for one worker, whose batches have the table's columns. Its {@code finish}
   * prepares what it wrote. Rows under ORDER BY all come through one worker.
   */
  BatchConsumer writer(Worker worker);

  /**
   * Publishes the rows, and says where they are, for the statement's summary. Long work before that
   * runs on the job's threads and stops when it is cancelled.
   */
  String commit(Job job);

  /** Removes whatever was not committed. */
  @Override
  void close();
}
