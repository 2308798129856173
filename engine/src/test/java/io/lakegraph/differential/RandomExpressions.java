package io.lakegraph.differential;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Writes random expressions that mean the same in lakegraph and DuckDB and never fail. Doubles stay
 * multiples of a quarter, so the order of a sum cannot change it.
 */
final class RandomExpressions {
  enum Sort {
    INTEGER,
    DOUBLE,
    TEXT
  }

  /** Anything in scope that an expression may read: a column, a group key or an aggregate. */
  record Term(String sql, Sort sort) {}

  private final Random random;
  private final RandomQueries queries;

  RandomExpressions(Random random, RandomQueries queries) {
    this.random = random;
    this.queries = queries;
  }

  Sort anySort() {
    return random.nextInt(3) > 0 ? Sort.INTEGER : Sort.values()[1 + random.nextInt(2)];
  }

  String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  String column(Sort sort, List<Term> scope) {
    List<Term> fitting = scope.stream().filter(term -> term.sort() == sort).toList();
    return fitting.isEmpty() ? literal(sort) : fitting.get(random.nextInt(fitting.size())).sql();
  }

  private String literal(Sort sort) {
    return switch (sort) {
      case INTEGER -> "(" + random.nextInt(-1, 5) + ")";
      case DOUBLE -> "CAST(" + random.nextInt(-2, 9) / 4.0 + " AS DOUBLE)";
      case TEXT -> oneOf("'a'", "'b'", "''", "'ab'");
    };
  }

  /** {@code nesting} is how many levels of subqueries it may have. */
  String value(Sort sort, List<Term> scope, int nesting) {
    Supplier<String> part = () -> value(sort, scope, nesting);
    return switch (random.nextInt(22)) {
      case 0 -> literal(sort);
      case 1 -> "coalesce(" + part.get() + ", " + part.get() + ")";
      case 2 -> "nullif(" + part.get() + ", " + literal(sort) + ")";
      case 3 ->
          "CASE WHEN %s THEN %s%s END"
              .formatted(
                  condition(scope, nesting), part.get(), oneOf("", " ELSE " + literal(sort)));
      case 4, 5 ->
          "(" + part.get() + (sort == Sort.TEXT ? " || " : oneOf(" + ", " - ")) + part.get() + ")";
      case 6, 9 -> converted(sort, scope);
      case 7, 8 -> nesting > 0 ? queries.scalar(sort, scope, nesting - 1) : column(sort, scope);
      default -> column(sort, scope);
    };
  }

  private String converted(Sort sort, List<Term> scope) {
    String integer = column(Sort.INTEGER, scope);
    return switch (sort) {
      case INTEGER ->
          oneOf(
              "length(" + column(Sort.TEXT, scope) + ")",
              "(" + integer + " % 3)",
              "(" + integer + " * 2)",
              "(12 / nullif(" + integer + ", 0))");
      case DOUBLE -> "CAST(" + integer + " AS DOUBLE)";
      case TEXT -> "CAST(" + integer + " AS VARCHAR)";
    };
  }

  String condition(List<Term> scope, int nesting) {
    Sort sort = anySort();
    Supplier<String> value = () -> value(sort, scope, nesting);
    Supplier<String> part = () -> condition(scope, nesting);
    String not = oneOf("", "NOT ");
    String condition =
        switch (random.nextInt(nesting > 0 ? 17 : 12)) {
          case 0 -> part.get() + " AND " + part.get();
          case 1, 2 -> part.get() + " OR " + part.get();
          case 3 -> oneOf("NOT %s", "%s IS NOT TRUE", "%s IS NULL").formatted(part.get());
          case 4 -> value.get() + " IS " + not + "NULL";
          case 5 ->
              "%s %sIN (%s, %s)"
                  .formatted(
                      value.get(), not, literal(sort), oneOf("NULL", literal(sort), value.get()));
          case 6 -> value.get() + " IS " + not + "DISTINCT FROM " + value.get();
          case 7 -> value.get() + " " + not + "BETWEEN " + literal(sort) + " AND " + value.get();
          case 8 -> value.get() + comparison() + literal(sort);
          case 12, 13 -> not + "EXISTS " + queries.subquery(sort, scope, nesting - 1);
          case 14, 15 ->
              value.get() + " " + not + "IN " + queries.subquery(sort, scope, nesting - 1);
          case 16 ->
              value.get()
                  + comparison()
                  + oneOf("ANY ", "ALL ")
                  + queries.subquery(sort, scope, nesting - 1);
          default -> value.get() + comparison() + value.get();
        };
    return "(" + condition + ")";
  }

  /** A condition that relates two scopes, most often by an equality. */
  String link(List<Term> left, List<Term> right) {
    Sort sort = anySort();
    String operator = oneOf(" = ", " = ", " = ", " IS NOT DISTINCT FROM ", comparison());
    if (random.nextInt(6) == 0) {
      return "(" + anyNumber(left) + operator + anyNumber(right) + ")";
    }
    return "(" + column(sort, left) + operator + column(sort, right) + ")";
  }

  private String anyNumber(List<Term> scope) {
    String integer = column(Sort.INTEGER, scope);
    return oneOf(integer, integer + " * 0.5", integer + " + 1.00", column(Sort.DOUBLE, scope));
  }

  private String comparison() {
    return oneOf(" = ", " <> ", " < ", " <= ", " > ", " >= ");
  }

  /** The suffix is empty or an OVER clause. */
  String aggregate(Sort sort, List<Term> scope, String suffix) {
    String argument = value(sort, scope, 0);
    String distinct = suffix.isEmpty() ? oneOf("", "", "DISTINCT ") : "";
    String tail =
        (random.nextInt(6) == 0 ? " FILTER (WHERE " + condition(scope, 0) + ")" : "") + suffix;
    String extreme = oneOf("min(", "max(") + argument + ")" + tail;
    String sum = "sum(" + distinct + argument + ")" + tail;
    return switch (sort) {
      case TEXT -> extreme;
      case DOUBLE -> oneOf(extreme, sum, "floor(avg(" + distinct + argument + ")" + tail + ")");
      case INTEGER ->
          oneOf(
              extreme,
              sum,
              "count(*)" + tail,
              "count(" + distinct + column(anySort(), scope) + ")" + tail);
    };
  }

  /** What depends on the order of ties is ordered by the whole scope, so that ties are alike. */
  String window(Sort sort, List<Term> scope) {
    String partition = oneOf("", "PARTITION BY " + key(scope) + " ");
    String someOrder = "ORDER BY " + key(scope) + direction();
    String fullOrder =
        someOrder + scope.stream().map(term -> ", " + term.sql()).collect(Collectors.joining());
    String start = oneOf("UNBOUNDED PRECEDING", "2 PRECEDING", "1 PRECEDING", "CURRENT ROW");
    String end = oneOf("CURRENT ROW", "1 FOLLOWING", "3 FOLLOWING", "UNBOUNDED FOLLOWING");
    String frame = " BETWEEN " + start + " AND " + end;
    UnaryOperator<String> over = rest -> " OVER (" + partition + rest + ")";
    String argument = column(sort, scope);
    String nulls = oneOf("", " IGNORE NULLS");
    return switch (random.nextInt(sort == Sort.INTEGER ? 7 : 5)) {
      case 0 ->
          aggregate(sort, scope, over.apply(oneOf("", someOrder, someOrder + " GROUPS" + frame)));
      case 1 -> aggregate(sort, scope, over.apply(fullOrder + " ROWS" + frame));
      case 2 ->
          aggregate(
              sort,
              scope,
              over.apply(
                  "ORDER BY "
                      + column(Sort.INTEGER, scope)
                      + " + 0"
                      + direction()
                      + " RANGE"
                      + frame));
      case 3 ->
          oneOf("lag(", "lead(")
              + argument
              + oneOf("", ", 2", ", 1, " + literal(sort))
              + nulls
              + ")"
              + over.apply(fullOrder);
      case 4 ->
          oneOf("first_value(%s%s)", "last_value(%s%s)", "nth_value(%s, 2%s)")
                  .formatted(argument, nulls)
              + over.apply(fullOrder + " ROWS" + frame);
      case 5 -> oneOf("rank()", "dense_rank()") + over.apply(someOrder);
      default -> oneOf("row_number()", "ntile(3)") + over.apply(fullOrder);
    };
  }

  private String key(List<Term> scope) {
    return scope.get(random.nextInt(scope.size())).sql();
  }

  String direction() {
    return oneOf("", "", " DESC") + oneOf("", "", " NULLS FIRST", " NULLS LAST");
  }
}
