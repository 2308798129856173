package io.lakegraph.exec;

import io.lakegraph.data.Batch;
import io.lakegraph.data.BytesVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import io.lakegraph.plan.Executable;
import io.lakegraph.plan.LeafNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Boxed rows as a plan leaf, read in morsels of two batches. */
record Table(List<Symbol> outputs, List<List<Object>> rows) implements LeafNode, Executable {
  /** Each column draws from {@code spread} values, and one value in ten is NULL. */
  static Table random(Random random, int size, int spread, List<Type> types) {
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < size; row++) {
      List<Object> values = new ArrayList<>();
      for (Type type : types) {
        values.add(random.nextInt(10) == 0 ? null : value(type, random.nextInt(spread), random));
      }
      values.add((long) row);
      rows.add(values);
    }
    List<Symbol> symbols = new ArrayList<>();
    types.forEach(type -> symbols.add(new Symbol("c" + symbols.size(), type)));
    symbols.add(new Symbol("position", Type.BIGINT));
    return new Table(symbols, rows);
  }

  /** Equal numbers give values that are equal as keys. */
  private static Object value(Type type, int number, Random random) {
    return switch (type.kind()) {
      case BOOLEAN -> number % 2 == 0;
      case INT -> number - 3L;
      case VERTEX -> (long) number;
      case BIGINT ->
          number < 2 ? Long.MAX_VALUE + number : Numbers.scramble(number) >> (number % 50);
      case DOUBLE ->
          switch (number) {
            case 0 -> random.nextBoolean() ? 0.0 : -0.0;
            case 1 -> Double.NaN;
            case 2 -> Double.NEGATIVE_INFINITY;
            default -> (number % 2 == 0 ? 1.0 : -1.0) * number / 7;
          };
      case FLOAT -> number / 4.0 - 2;
      case VARCHAR -> text(number);
      case DECIMAL -> BigDecimal.valueOf(number * 37L - 100, type.scale());
      case ARRAY ->
          Arrays.asList(value(type.element(), number, random), null).subList(0, number % 3);
      default -> throw new IllegalArgumentException(type.toString());
    };
  }

  /** Lengths on both sides of seven bytes, long shared beginnings, and zero and high bytes. */
  private static String text(int number) {
    return switch (number % 6) {
      case 0 -> "\0".repeat(number / 6 % 10) + (number < 60 ? "" : number);
      case 1 -> "é" + number;
      case 2 -> "person" + number;
      case 3 -> "a".repeat(300) + number;
      case 4 -> number + " is long enough to be hashed";
      default -> String.valueOf(number);
    };
  }

  Symbol column(int position) {
    return outputs.get(position);
  }

  /** The last column, which counts the rows from 0. */
  Symbol position() {
    return outputs.get(outputs.size() - 1);
  }

  @Override
  public Flow flow(List<Flow> inputs, Job job) {
    int step = 2 * job.batchRows();
    return job.morsels(
        "reading",
        (rows.size() + step - 1) / step,
        (morsel, worker, out) -> {
          List<List<Object>> some =
              rows.subList(morsel * step, Math.min(rows.size(), (morsel + 1) * step));
          // A pause lets the other workers in, which they would seldom be for so few rows.
          LockSupport.parkNanos(1);
          Batch batch = Batch.of(Symbol.types(outputs), some);
          return job.emit(
              rows.size() % 3 == 0 || (rows.size() % 3 == 1 && morsel % 2 == 0)
                  ? coded(batch)
                  : batch,
              out);
        });
  }

  /** The same rows, with their text in dictionaries as Parquet gives it. */
  private static Batch coded(Batch batch) {
    Vector[] columns = batch.columns(0, batch.columnCount());
    for (int i = 0; i < columns.length; i++) {
      if (columns[i] instanceof BytesVector text) {
        List<Object> values = IntStream.range(0, text.size()).mapToObj(text::get).toList();
        List<Object> entries =
            Stream.concat(values.stream().filter(Objects::nonNull).distinct(), Stream.of("unused"))
                .toList();
        int[] codes =
            values.stream().mapToInt(value -> Math.max(0, entries.indexOf(value))).toArray();
        columns[i] = ((BytesVector) Vector.of(text.type(), entries)).lookUp(codes, text.nulls());
      }
    }
    return new Batch(batch.size(), columns);
  }

  @Override
  public String describe() {
    return "Table";
  }
}
