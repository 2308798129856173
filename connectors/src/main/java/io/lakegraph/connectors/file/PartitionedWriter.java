package io.lakegraph.connectors.file;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.flow.BatchConsumer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sorts one worker's rows into partitions in memory, then writes each partition as a part. Only one
 * file is open at a time, however many partitions there are and however their rows are mixed.
 */
final class PartitionedWriter implements BatchConsumer {
  private static final long MOST_HELD_BYTES =
      Math.min(
          256L << 20,
          Runtime.getRuntime().maxMemory() / 16 / Runtime.getRuntime().availableProcessors());

  private final List<Field> storedColumns;
  private final List<Field> partitionColumns;
  private final int[] storedPositions;
  private final int[] partitionPositions;
  private final Function<String, BatchConsumer> parts;
  private final Map<List<@Nullable Object>, VectorBuilder[]> held = new LinkedHashMap<>();
  private long heldBytes;

  /** The function starts a part in a partition's folder. */
  PartitionedWriter(
      List<Field> columns,
      int[] storedPositions,
      int[] partitionPositions,
      Function<String, BatchConsumer> parts) {
    this.storedPositions = storedPositions;
    this.partitionPositions = partitionPositions;
    this.parts = parts;
    storedColumns = Arrays.stream(storedPositions).mapToObj(columns::get).toList();
    partitionColumns = Arrays.stream(partitionPositions).mapToObj(columns::get).toList();
    for (Field column : partitionColumns) {
      if (column.type().kind() == Kind.BINARY || !column.type().fields().isEmpty()) {
        throw new LakegraphException(
            ErrorCode.UNSUPPORTED,
            "a table cannot be partitioned by " + column,
            "Cast it to VARCHAR.");
      }
    }
  }

  @Override
  public boolean accept(Batch batch) {
    Batch keys = batch.select(partitionPositions);
    Batch values = batch.select(storedPositions);
    for (int row = 0; row < batch.size(); row++) {
      VectorBuilder[] builders = held.computeIfAbsent(keys.row(row), key -> newBuilders());
      for (int column = 0; column < builders.length; column++) {
        builders[column].addFrom(values.column(column), row);
      }
    }
    heldBytes += values.estimatedBytes();
    if (heldBytes > MOST_HELD_BYTES) {
      finish();
    }
    return true;
  }

  private VectorBuilder[] newBuilders() {
    VectorBuilder[] builders = new VectorBuilder[storedColumns.size()];
    Arrays.setAll(builders, i -> new VectorBuilder(storedColumns.get(i).type(), 0));
    return builders;
  }

  @Override
  public void finish() {
    held.forEach(
        (key, builders) -> {
          Vector[] vectors =
              Arrays.stream(builders).map(VectorBuilder::build).toArray(Vector[]::new);
          BatchConsumer part = parts.apply(Partitions.folder(partitionColumns, key));
          part.accept(new Batch(vectors[0].size(), vectors));
          part.finish();
        });
    held.clear();
    heldBytes = 0;
  }
}
