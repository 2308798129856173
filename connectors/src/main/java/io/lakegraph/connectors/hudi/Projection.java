package io.lakegraph.connectors.hudi;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.connectors.hadoop.Location;
import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.data.Kind;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import io.lakegraph.error.LakegraphException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes some of a table's columns out of those that one file or log block stores. */
final class Projection {
  private static final long MICROS_PER_SECOND = 1_000_000;

  private final Location file;
  private final List<Source> sources = new ArrayList<>();
  private final List<String> storedColumns = new ArrayList<>();

  private final Map<String, String> unchangedColumns = new HashMap<>();

  /**
   * Where one column comes from.
   *
   * @param stored a position among the stored columns, or -1 for the constant
   * @param written the whole column's type, with the field names of the file
   * @param path the positions that lead from the whole column to the wanted field
   * @param correction for a TIMESTAMP, what to do to the integers that the file gives
   */
  private record Source(
      Field wanted,
      int stored,
      Type written,
      List<Integer> path,
      @Nullable Object constant,
      @Nullable LongUnaryOperator correction) {}

  /** Where and when some stored columns were written. */
  record Origin(
      Location file,
      String partition,
      String instant,
      List<Field> columns,
      Predicate<String> inMicroseconds) {}

  Projection(TableSchema schema, List<String> columns, Origin origin) {
    this.file = origin.file();
    for (String name : columns) {
      sources.add(source(schema, schema.require(name), origin));
    }
  }

  private Source source(TableSchema schema, Field wanted, Origin origin) {
    Field whole = wanted;
    Deque<Integer> path = new ArrayDeque<>();
    while (Field.indexOf(schema.columns(), whole.name()) < 0 && whole.name().contains(".")) {
      int dot = whole.name().lastIndexOf('.');
      String part = whole.name().substring(dot + 1);
      whole = schema.require(whole.name().substring(0, dot));
      path.addFirst(Field.indexOf(whole.type().fields(), part));
    }
    Field written = schema.asWrittenAt(origin.instant(), whole);
    int index = Field.indexOf(origin.columns(), written.name());
    if (index < 0) {
      Object constant =
          schema.dropsPartitionColumns()
              ? schema.partitioning().value(origin.partition(), wanted.name())
              : null;
      return new Source(wanted, -1, wanted.type(), List.of(), constant, null);
    }
    Field stored = origin.columns().get(index);
    if (!storedColumns.contains(stored.name())) {
      storedColumns.add(stored.name());
    }
    LongUnaryOperator correction =
        whole.type().kind() == Kind.TIMESTAMP ? correction(schema, whole, stored, origin) : null;
    if (correction == null && path.isEmpty() && stored.type().equals(wanted.type())) {
      unchangedColumns.put(wanted.name(), stored.name());
    }
    return new Source(
        wanted,
        storedColumns.indexOf(stored.name()),
        written.type(),
        List.copyOf(path),
        null,
        correction);
  }

  /** Some Hudi releases wrote timestamps unlabelled, or milliseconds labelled as microseconds. */
  private static @Nullable LongUnaryOperator correction(
      TableSchema schema, Field column, Field stored, Origin origin) {
    if (stored.type().kind() == Kind.BIGINT
        || (schema.scaled(column.name(), 1) > 1 && origin.inMicroseconds().test(stored.name()))) {
      return value -> schema.scaled(column.name(), value);
    }
    if (stored.type().kind() == Kind.TIMESTAMP
        && schema.partitioning().keepsWholeSeconds(origin.partition(), column)) {
      return value -> value - Math.floorMod(value, MICROS_PER_SECOND);
    }
    return null;
  }

  /** What to read from the file. */
  List<String> storedColumns() {
    return storedColumns;
  }

  /** Whether the file has a value for the column at this position, if only a NULL. */
  boolean provides(int column) {
    return sources.get(column).stored() >= 0 || sources.get(column).constant() != null;
  }

  /** The filters that the file's statistics can answer, under the file's names. */
  List<ColumnFilter> storedFilters(List<ColumnFilter> filters) {
    List<ColumnFilter> renamed = new ArrayList<>();
    for (ColumnFilter filter : filters) {
      String stored = unchangedColumns.get(filter.column());
      if (stored != null) {
        renamed.add(new ColumnFilter(stored, filter.test(), filter.values()));
      }
    }
    return renamed;
  }

  Batch apply(Batch stored) {
    Vector[] columns = new Vector[sources.size()];
    for (int i = 0; i < columns.length; i++) {
      Source source = sources.get(i);
      try {
        columns[i] = column(source, stored);
      } catch (LakegraphException e) {
        throw e.in(file + ": column '" + source.wanted().name() + "'");
      }
    }
    return new Batch(stored.size(), columns);
  }

  private static Vector corrected(LongVector times, LongUnaryOperator correction) {
    long[] values = new long[times.size()];
    Arrays.setAll(
        values, row -> times.isNull(row) ? 0 : correction.applyAsLong(times.values()[row]));
    return new LongVector(Type.TIMESTAMP, values, values.length, times.nulls());
  }

  private static Vector column(Source source, Batch stored) {
    Type type = source.wanted().type();
    if (source.stored() < 0) {
      return Vector.constant(type, source.constant(), stored.size());
    }
    if (source.correction() != null) {
      return corrected((LongVector) stored.column(source.stored()), source.correction());
    }
    Vector whole = Promotion.apply(stored.column(source.stored()), source.written());
    if (source.path().isEmpty()) {
      return whole.with(type, whole.nulls());
    }
    VectorBuilder part = new VectorBuilder(type, whole.size());
    for (int row = 0; row < whole.size(); row++) {
      Object value = whole.get(row);
      for (int position : source.path()) {
        value = value == null ? null : ((List<?>) value).get(position);
      }
      part.add(value);
    }
    return part.build();
  }
}
