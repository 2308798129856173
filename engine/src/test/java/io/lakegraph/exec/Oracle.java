package io.lakegraph.exec;

import io.lakegraph.aggregate.Aggregates;
import io.lakegraph.data.Type;
import io.lakegraph.data.ValueOrder;
import io.lakegraph.expr.Cast;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.SortKey;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Orders and aggregates over boxed rows, the plain way. */
final class Oracle {
  private Oracle() {}

  static Comparator<List<Object>> order(List<SortKey> keys, List<Symbol> layout) {
    Comparator<List<Object>> order = Comparator.comparingInt(List::size);
    for (SortKey key : keys) {
      Comparator<Object> values = ValueOrder::compare;
      values = key.descending() ? values.reversed() : values;
      order =
          order.thenComparing(
              row -> row.get(layout.indexOf(key.symbol())),
              key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }
    return order;
  }

  static AggregateCall call(
      String name, boolean distinct, Expr filter, List<SortKey> order, Expr... arguments) {
    Aggregates.Signature signature = Aggregates.resolve(name, List.of(arguments));
    Symbol output = new Symbol(name, signature.type());
    return new AggregateCall(
        output, signature.function(), signature.arguments(), distinct, filter, order);
  }

  static AggregateCall call(String name, Expr... arguments) {
    return call(name, false, Literal.TRUE, List.of(), arguments);
  }

  /** Columns: an INT, a FLOAT, a VARCHAR, a DECIMAL and a BOOLEAN, then the keys. */
  static Table measures(Random random, int size, int spread, List<Type> keys) {
    List<Type> measures =
        List.of(Type.INT, Type.FLOAT, Type.VARCHAR, Type.decimal(10, 2), Type.BOOLEAN);
    return Table.random(random, size, spread, Plans.concat(measures, keys));
  }

  /** Every function over {@link #measures}, with DISTINCT and FILTER here and there. */
  static List<AggregateCall> randomCalls(Random random, Table table, boolean mayNeedOrder) {
    List<AggregateCall> calls = new ArrayList<>(List.of(call("count")));
    String all =
        "count:2 count:0 count_if:4 sum:0 sum:1 sum:3 avg:0 avg:1 avg:3 min:0 max:1 min:2 max:3"
            + " bool_and:4 bool_or:4 var_samp:0 var_pop:1 stddev_samp:1 stddev_pop:0 median:0"
            + " percentile:1 array_agg:0 collect_list:2 string_agg:2 any_value:2 min_by:2 max_by:1";
    for (String entry : all.split(" ", -1)) {
      String name = entry.substring(0, entry.indexOf(':'));
      Symbol value = table.column(entry.charAt(entry.length() - 1) - '0');
      Expr[] arguments =
          name.equals("percentile")
              ? new Expr[] {value, Literal.of(30)}
              : name.endsWith("_by") ? new Expr[] {value, table.column(0)} : new Expr[] {value};
      boolean distinct = random.nextInt(3) == 0 && !name.endsWith("_by");
      Expr filter = random.nextInt(4) == 0 ? table.column(4) : Literal.TRUE;
      List<SortKey> order =
          mayNeedOrder || random.nextInt(4) == 0
              ? List.of(
                  new SortKey(distinct ? value : table.position(), random.nextBoolean(), true))
              : List.of();
      calls.add(call(name, distinct, filter, order, arguments));
    }
    Collections.shuffle(calls, random);
    return List.copyOf(calls.subList(0, random.nextInt(8)));
  }

  static Object value(Expr expr, List<Symbol> layout, List<Object> row) {
    if (expr instanceof Cast cast) {
      return value(cast.operand(), layout, row) instanceof Number number
          ? number.doubleValue()
          : null;
    }
    return expr instanceof Literal literal ? literal.value() : row.get(layout.indexOf(expr));
  }

  static Object aggregate(AggregateCall call, List<Symbol> layout, List<List<Object>> group) {
    List<List<Object>> rows =
        group.stream()
            .filter(row -> Objects.equals(value(call.filter(), layout, row), true))
            .sorted(order(call.order(), layout))
            .toList();
    if (call.arguments().isEmpty()) {
      return (long) rows.size();
    }
    Function<List<Object>, Object> first = row -> value(call.arguments().get(0), layout, row);
    if (call.function().endsWith("_by")) {
      Symbol key = (Symbol) call.arguments().get(1);
      return rows.stream()
          .filter(row -> value(key, layout, row) != null)
          .sorted(order(List.of(new SortKey(key, call.function().equals("max_by"), true)), layout))
          .findFirst()
          .map(first)
          .orElse(null);
    }
    Stream<Object> values = rows.stream().map(first);
    List<Object> all = (call.distinct() ? values.distinct() : values).toList();
    if (call.function().equals("array_agg")) {
      return all.isEmpty() ? null : all;
    }
    return ofPresent(call.function(), all.stream().filter(Objects::nonNull).toList());
  }

  private static Object ofPresent(String function, List<Object> values) {
    return switch (function) {
      case "count" -> (long) values.size();
      case "count_if" -> (long) Collections.frequency(values, true);
      case "collect_list" -> values;
      default -> values.isEmpty() ? null : ofSome(function, values);
    };
  }

  private static Object ofSome(String function, List<Object> values) {
    return switch (function) {
      case "min", "bool_and" -> Collections.min(values, ValueOrder::compare);
      case "max", "bool_or" -> Collections.max(values, ValueOrder::compare);
      case "any_value" -> values.get(0);
      case "string_agg" -> values.stream().map(String::valueOf).collect(Collectors.joining(","));
      case "sum" -> {
        BigDecimal sum =
            values.stream()
                .map(value -> new BigDecimal(value.toString()))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        if (values.get(0) instanceof Long) {
          yield sum.longValueExact();
        }
        yield values.get(0) instanceof Double ? (Object) sum.doubleValue() : sum;
      }
      default ->
          statistic(
              function,
              values.stream()
                  .mapToDouble(value -> ((Number) value).doubleValue())
                  .sorted()
                  .toArray());
    };
  }

  private static Double statistic(String function, double[] sorted) {
    int n = sorted.length;
    double mean = Arrays.stream(sorted).sum() / n;
    double squares = Arrays.stream(sorted).map(x -> (x - mean) * (x - mean)).sum();
    return switch (function) {
      case "avg" -> mean;
      case "var_pop" -> squares / n;
      case "stddev_pop" -> Math.sqrt(squares / n);
      case "var_samp" -> n == 1 ? null : squares / (n - 1);
      case "stddev_samp" -> n == 1 ? null : Math.sqrt(squares / (n - 1));
      case "median" -> (sorted[(n - 1) / 2] + sorted[n / 2]) / 2;
      default -> {
        int below = 3 * (n + 1) / 10;
        yield below == 0
            ? sorted[0]
            : sorted[below - 1] + 3 * (n + 1) % 10 / 10.0 * (sorted[below] - sorted[below - 1]);
      }
    };
  }
}
