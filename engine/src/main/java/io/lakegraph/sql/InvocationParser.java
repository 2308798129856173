package io.lakegraph.sql;

import io.lakegraph.data.Type;
import io.lakegraph.error.Position;
import io.lakegraph.sql.Expression.Bound;
import io.lakegraph.sql.Expression.Constant;
import io.lakegraph.sql.Expression.Invocation;
import io.lakegraph.sql.Expression.Over;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses calls: those with keywords between their arguments, aggregates, and window functions. */
final class InvocationParser {
  private static final Set<String> UNITS =
      Set.of(
          "YEAR",
          "QUARTER",
          "MONTH",
          "WEEK",
          "DAY",
          "HOUR",
          "MINUTE",
          "SECOND",
          "MILLISECOND",
          "MICROSECOND");

  private InvocationParser() {}

  static boolean isUnit(String word) {
    return UNITS.contains(word.toUpperCase(Locale.ROOT));
  }

  static Expression invocation(Tokens in) {
    Name function = in.name();
    if (aggregatesPattern(in)) {
      return patternAggregate(in, function);
    }
    in.expect("(");
    Expression special =
        in.nested(inside -> Optional.ofNullable(withKeywords(inside, function))).orElse(null);
    if (special == null) {
      return plain(in, function);
    }
    in.expect(")");
    return special;
  }

  private static @Nullable Expression withKeywords(Tokens in, Name function) {
    Position at = function.at();
    return switch (function.key()) {
      case "cast", "try_cast" -> {
        Expression operand = ExpressionParser.expression(in);
        in.expect("AS");
        yield new Expression.Conversion(operand, TypeParser.type(in), function.is("try_cast"), at);
      }
      case "extract" -> Invocation.of("extract", at, separatedBy(in, unit(in), "FROM"));
      case "timestampadd", "timestampdiff" ->
          Invocation.of(function.key(), at, separatedBy(in, unit(in)));
      case "position" ->
          Invocation.of("position", at, separatedBy(in, ExpressionParser.sum(in), "IN", "FROM"));
      case "substring", "overlay" ->
          Invocation.of(
              function.key(),
              at,
              separatedBy(in, ExpressionParser.expression(in), "PLACING", "FROM", "FOR"));
      case "trim" -> trim(in, at);
      case "floor" -> {
        Expression operand = ExpressionParser.expression(in);
        yield in.accept("TO")
            ? Invocation.of("date_trunc", at, unit(in), operand)
            : Invocation.of("floor", at, operand);
      }
      case "date_trunc", "date_part" ->
          UNITS.contains(in.peek().key()) && in.isAt(1, "FROM")
              ? Invocation.of(function.key(), at, separatedBy(in, unit(in), "FROM"))
              : null;
      default -> null;
    };
  }

  private static Expression unit(Tokens in) {
    Name unit = in.peek().sort() == Token.Sort.STRING ? in.quotedText() : in.name();
    return new Constant(unit.key(), Type.VARCHAR, unit.at());
  }

  private static List<Expression> separatedBy(Tokens in, Expression first, String... keywords) {
    List<Expression> arguments = new ArrayList<>(List.of(first));
    while (in.at(",") || in.atAny(keywords)) {
      in.take();
      arguments.add(ExpressionParser.expression(in));
    }
    return arguments;
  }

  private static Expression trim(Tokens in, Position at) {
    in.accept("BOTH");
    String function = in.accept("LEADING") ? "ltrim" : in.accept("TRAILING") ? "rtrim" : "trim";
    in.accept("FROM");
    Expression first = ExpressionParser.expression(in);
    return in.accept("FROM")
        ? Invocation.of(function, at, ExpressionParser.expression(in), first)
        : Invocation.of(function, at, separatedBy(in, first));
  }

  private static Expression plain(Tokens in, Name function) {
    boolean distinct = distinct(in);
    List<Expression> arguments =
        in.accept("*") || in.at(")") ? List.of() : in.commaList(ExpressionParser::expression);
    boolean ignoresNulls = ignoresNulls(in);
    List<Query.OrderItem> order = QueryParser.order(in);
    if (!in.accept(")")) {
      throw in.expectedOneOf(",", ")");
    }
    ignoresNulls |= ignoresNulls(in);
    if (in.accept("WITHIN", "GROUP", "(")) {
      order = QueryParser.order(in);
      in.expect(")");
    }
    Expression filter = null;
    if (in.accept("FILTER", "(", "WHERE")) {
      filter = ExpressionParser.expression(in);
      in.expect(")");
    }
    if (ignoresNulls && !arguments.isEmpty()) {
      Expression present =
          Invocation.of(
              "not",
              function.at(),
              List.of(Invocation.of("is null", function.at(), arguments.subList(0, 1))));
      filter =
          filter == null
              ? present
              : new Expression.Junction(true, List.of(filter, present), function.at());
    }
    return new Invocation(
        function, arguments, distinct, filter, order, in.accept("OVER") ? window(in) : null);
  }

  private static boolean ignoresNulls(Tokens in) {
    return !in.accept("RESPECT", "NULLS") && in.accept("IGNORE", "NULLS");
  }

  /** Takes DISTINCT or ALL, and says which. */
  static boolean distinct(Tokens in) {
    return !in.accept("ALL") && in.accept("DISTINCT");
  }

  static Over window(Tokens in) {
    if (!in.accept("(")) {
      return new Over(in.name(), List.of(), List.of(), null);
    }
    Name base =
        in.isName(0) && !in.atAny("PARTITION", "ORDER", "ROWS", "RANGE", "GROUPS")
            ? in.name()
            : null;
    List<Expression> partition =
        in.accept("PARTITION", "BY") ? in.commaList(ExpressionParser::expression) : List.of();
    Over over =
        new Over(
            base,
            partition,
            QueryParser.order(in),
            in.atAny("ROWS", "RANGE", "GROUPS") ? frame(in) : null);
    in.expect(")");
    return over;
  }

  private static Expression.Frame frame(Tokens in) {
    Name unit = in.name();
    if (!in.accept("BETWEEN")) {
      return new Expression.Frame(unit, bound(in), new Bound(0, null));
    }
    Bound start = bound(in);
    in.expect("AND");
    return new Expression.Frame(unit, start, bound(in));
  }

  private static Bound bound(Tokens in) {
    if (in.accept("CURRENT", "ROW")) {
      return new Bound(0, null);
    }
    Expression distance = in.accept("UNBOUNDED") ? null : in.nested(ExpressionParser::sum);
    return new Bound(in.expectAny("PRECEDING", "FOLLOWING").equals("PRECEDING") ? -1 : 1, distance);
  }

  /** Whether the parentheses that come next hold {@code pattern => value}. */
  private static boolean aggregatesPattern(Tokens in) {
    int first = in.isAt(1, "DISTINCT") ? 2 : 1;
    if (!in.isAt(first, "(")) {
      return false;
    }
    for (int i = first, end = in.closerOf(0);
        i < end;
        i = in.isAt(i, "(") ? in.closerOf(i) + 1 : i + 1) {
      if (in.isAt(i, "=>")) {
        return true;
      }
    }
    return false;
  }

  /** The same as {@code (MATCH pattern RETURN f(value))}, but that the SUM of no match is 0. */
  private static Expression patternAggregate(Tokens in, Name function) {
    Position at = function.at();
    in.expect("(");
    boolean distinct = distinct(in);
    Clause match = in.nested(inside -> GraphQueryParser.matching(inside, false));
    in.expect("=>");
    Expression total =
        new Invocation(
            function, List.of(ExpressionParser.expression(in)), distinct, null, List.of(), null);
    in.expect(")");
    Expression value =
        function.is("sum")
            ? Invocation.of("coalesce", at, total, new Constant(0L, Type.INT, at))
            : total;
    Clause result = new Clause.Return(Query.Projection.of(value, function.text()));
    return new Expression.ScalarQuery(new Query.OnGraph(null, List.of(match, result), at), at);
  }
}
