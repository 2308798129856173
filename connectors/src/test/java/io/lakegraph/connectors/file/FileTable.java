package io.lakegraph.connectors.file;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.connector.Options;
import io.lakegraph.connector.TableDefinition;
import io.lakegraph.connector.TableSink;
import io.lakegraph.connector.TableSource;
import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.MemoryBudget;
import io.lakegraph.flow.Worker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Reads and writes a file table through the connector, as the engine would. */
record FileTable(TableDefinition definition) {
  /** The options are names and values in turn. */
  static FileTable at(Object path, List<Field> columns, String... options) {
    Map<String, String> map = new HashMap<>(Map.of(FileConnector.PATH, path.toString()));
    for (int i = 0; i < options.length; i += 2) {
      map.put(options[i], options[i + 1]);
    }
    return new FileTable(new TableDefinition("t", columns, List.of(), List.of(), new Options(map)));
  }

  static Job job(int threads) {
    return new Job(threads, 500, MemoryBudget.withDefaults());
  }

  static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  FileTable partitionedBy(String... columns) {
    return new FileTable(
        new TableDefinition(
            "t", definition.columns(), List.of(), List.of(columns), definition.options()));
  }

  TableSource source() {
    return new FileConnector().source(definition);
  }

  TableSink sink(boolean overwrite) {
    return new FileConnector().sink(definition, overwrite);
  }

  List<List<Object>> read() {
    return read(source(), 3);
  }

  /** The rows in source order. */
  static List<List<Object>> read(TableSource source, int threads, ColumnFilter... filters) {
    Map<Long, List<Batch>> morsels = new ConcurrentHashMap<>();
    source
        .scan(Field.names(source.columns()), List.of(filters), job(threads))
        .run(
            worker ->
                batch ->
                    morsels.computeIfAbsent(worker.morsel(), key -> new ArrayList<>()).add(batch));
    List<List<Object>> rows = new ArrayList<>();
    for (List<Batch> batches : new TreeMap<>(morsels).values()) {
      batches.forEach(
          batch -> IntStream.range(0, batch.size()).mapToObj(batch::row).forEach(rows::add));
    }
    return rows;
  }

  void insert(List<List<Object>> rows) {
    write(rows, false);
  }

  void write(List<List<Object>> rows, boolean overwrite) {
    try (TableSink sink = sink(overwrite)) {
      prepare(sink, rows);
      sink.commit(Job.withDefaults());
    }
  }

  void prepare(TableSink sink, List<List<Object>> rows) {
    BatchConsumer writer = sink.writer(new Worker(0));
    job(1).emit(Batch.of(Field.types(definition.columns()), rows), writer);
    writer.finish();
  }
}
