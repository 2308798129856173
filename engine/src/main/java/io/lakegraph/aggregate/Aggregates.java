package io.lakegraph.aggregate;

import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Casts;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Literal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The aggregate and window functions: their names, the types they take and the types they give. */
public final class Aggregates {
  private static final List<String> AGGREGATES =
      List.of(
          "count",
          "count_if",
          "sum",
          "avg",
          "min",
          "max",
          "min_by",
          "max_by",
          "any_value",
          "bool_and",
          "bool_or",
          "stddev_samp",
          "stddev_pop",
          "var_samp",
          "var_pop",
          "median",
          "percentile",
          "percentile_cont",
          "array_agg",
          "collect_list",
          "string_agg");
  private static final List<String> WINDOW_ONLY =
      List.of(
          "row_number",
          "rank",
          "dense_rank",
          "percent_rank",
          "cume_dist",
          "ntile",
          "lag",
          "lead",
          "first_value",
          "last_value",
          "nth_value");
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "stddev", "stddev_samp",
          "variance", "var_samp",
          "every", "bool_and",
          "listagg", "string_agg",
          "group_concat", "string_agg",
          "arg_min", "min_by",
          "arg_max", "max_by",
          "quantile_cont", "percentile_cont");

  /** A call under its function's main name, with arguments of the types that the function takes. */
  public record Signature(String function, List<Expr> arguments, Type type) {}

  private Aggregates() {}

  public static boolean isAggregate(String name) {
    return AGGREGATES.contains(mainName(name));
  }

  public static boolean isWindowOnly(String name) {
    return WINDOW_ONLY.contains(mainName(name));
  }

  public static Set<String> names() {
    Set<String> names = new TreeSet<>(AGGREGATES);
    names.addAll(WINDOW_ONLY);
    names.addAll(SYNONYMS.keySet());
    return names;
  }

  /** Checks and converts the arguments. {@code count(*)} has none. */
  public static Signature resolve(String name, List<Expr> arguments) {
    String function = mainName(name);
    Arguments given = new Arguments(function, arguments);
    return switch (function) {
      case "count" -> new Signature(function, arguments, Type.BIGINT);
      case "count_if" -> given.count(1, 1).gives(Type.BIGINT, given.condition(0));
      case "bool_and", "bool_or" -> given.count(1, 1).gives(Type.BOOLEAN, given.condition(0));
      case "sum" -> given.count(1, 1).gives(sumType(given.number(0).type()), given.number(0));
      case "avg" -> given.count(1, 1).gives(Type.DOUBLE, given.number(0));
      case "min", "max" -> given.count(1, 1).gives(given.type(0), given.comparable(0));
      case "min_by", "max_by" ->
          given.count(2, 2).gives(given.type(0), arguments.get(0), given.comparable(1));
      case "any_value", "first_value", "last_value" ->
          given.count(1, 1).gives(given.type(0), arguments.get(0));
      case "stddev_samp", "stddev_pop", "var_samp", "var_pop", "median" ->
          given.count(1, 1).gives(Type.DOUBLE, given.real(0));
      case "percentile" ->
          given.count(2, 2).gives(Type.DOUBLE, given.real(0), given.constantUpTo(1, 100));
      case "percentile_cont" ->
          given.count(2, 2).gives(Type.DOUBLE, given.real(0), given.constantUpTo(1, 1));
      case "array_agg", "collect_list" ->
          given.count(1, 1).gives(Type.array(given.type(0)), arguments.get(0));
      case "string_agg" -> given.count(1, 2).gives(Type.VARCHAR, given.text(0), given.separator(1));
      case "row_number", "rank", "dense_rank" -> given.count(0, 0).gives(Type.BIGINT);
      case "percent_rank", "cume_dist" -> given.count(0, 0).gives(Type.DOUBLE);
      case "ntile" -> given.count(1, 1).gives(Type.BIGINT, given.integer(0));
      case "nth_value" ->
          given.count(2, 2).gives(given.type(0), arguments.get(0), given.integer(1));
      case "lag", "lead" -> shifted(given.count(1, 3), arguments);
      default -> throw LakegraphException.unknown("function", name, names());
    };
  }

  /** Always three arguments: the value, the offset and the default. */
  private static Signature shifted(Arguments given, List<Expr> arguments) {
    Expr offset = arguments.size() > 1 ? given.integer(1) : Literal.of(1);
    Expr fallback = arguments.size() > 2 ? arguments.get(2) : new Literal(null, given.type(0));
    List<Expr> values = Casts.unify(List.of(arguments.get(0), fallback));
    return given.gives(values.get(0).type(), values.get(0), offset, values.get(1));
  }

  private static Type sumType(Type argument) {
    if (argument.kind() == Kind.DECIMAL) {
      return Type.decimal(Type.MAX_DECIMAL_PRECISION, argument.scale());
    }
    return argument.isInteger() ? Type.BIGINT : Type.DOUBLE;
  }

  private static String mainName(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return SYNONYMS.getOrDefault(lower, lower);
  }
}
