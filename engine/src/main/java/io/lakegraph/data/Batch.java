package io.lakegraph.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some rows, column by column. Like its vectors it never changes. It may have no columns. */
public final class Batch {
  private final int size;
  private final Vector[] columns;

  public Batch(int size, Vector... columns) {
    this.size = size;
    this.columns = columns;
  }

  /** A batch of boxed rows. */
  public static Batch of(List<Type> types, List<? extends List<?>> rows) {
    Vector[] columns = new Vector[types.size()];
    for (int column = 0; column < columns.length; column++) {
      VectorBuilder builder = new VectorBuilder(types.get(column), rows.size());
      for (List<?> row : rows) {
        builder.add(row.get(column));
      }
      columns[column] = builder.build();
    }
    return new Batch(rows.size(), columns);
  }

  public static Batch concat(List<Type> types, List<Batch> parts) {
    Vector[] columns = new Vector[types.size()];
    for (int i = 0; i < columns.length; i++) {
      int column = i;
      columns[i] =
          Vector.concat(types.get(i), parts.stream().map(part -> part.column(column)).toList());
    }
    return new Batch(
        VectorBuilder.arrayLength(parts.stream().mapToLong(Batch::size).sum()), columns);
  }

  public int size() {
    return size;
  }

  public int columnCount() {
    return columns.length;
  }

  public Vector column(int index) {
    return columns[index];
  }

  /** The columns from one position up to, but not including, another. */
  public Vector[] columns(int from, int to) {
    return Arrays.copyOfRange(columns, from, to);
  }

  /** One row, boxed. */
  public List<@Nullable Object> row(int row) {
    List<@Nullable Object> values = new ArrayList<>(columns.length);
    for (Vector column : columns) {
      values.add(column.get(row));
    }
    return values;
  }

  public Batch gather(int[] rows, int count) {
    Vector[] gathered = new Vector[columns.length];
    Arrays.setAll(gathered, i -> columns[i].gather(rows, count));
    return new Batch(count, gathered);
  }

  public Batch slice(int from, int count) {
    Vector[] sliced = new Vector[columns.length];
    Arrays.setAll(sliced, i -> columns[i].slice(from, count));
    return new Batch(count, sliced);
  }

  /** The columns at these positions. */
  public Batch select(int... positions) {
    Vector[] selected = new Vector[positions.length];
    Arrays.setAll(selected, i -> columns[positions[i]]);
    return new Batch(size, selected);
  }

  /** These columns, then more. */
  public Batch append(Vector... more) {
    Vector[] all = Arrays.copyOf(columns, columns.length + more.length);
    System.arraycopy(more, 0, all, columns.length, more.length);
    return new Batch(size, all);
  }

  public long estimatedBytes() {
    long total = 0;
    for (Vector column : columns) {
      total += column.estimatedBytes();
    }
    return total;
  }
}
