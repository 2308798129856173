package io.lakegraph.sql;

import io.lakegraph.data.Type;
import io.lakegraph.error.Position;
import io.lakegraph.sql.Relation.Joined;
import io.lakegraph.sql.Relation.Side;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses FROM. Commas and joins group from the left, so that an ON reads every table before it. */
final class RelationParser {
  private RelationParser() {}

  static Relation from(Tokens in) {
    Relation left = joins(in, aliased(in));
    while (in.at(",")) {
      Position at = in.position();
      in.take();
      in.lengthenChain();
      Relation right = aliased(in);
      // Only a join that keeps its right side's rows tells "a, (b JOIN c)" from "(a, b) JOIN c".
      left =
          in.atAny("RIGHT", "FULL", "NATURAL")
              ? cross(left, joins(in, right), at)
              : joins(in, cross(left, right, at));
    }
    return left;
  }

  private static Relation cross(Relation left, Relation right, Position at) {
    return new Joined(Side.INNER, left, right, null, List.of(), false, at);
  }

  /**
   * An ON that follows another closes the last join that has none, around all the joins after it.
   */
  private static Relation joins(Tokens in, Relation first) {
    Relation left = first;
    int open = 0;
    while (in.atAny("JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "FULL", "NATURAL")
        || (open > 0 && in.at("ON"))) {
      in.lengthenChain();
      if (in.accept("ON")) {
        left = closeLastOpen((Joined) left, ExpressionParser.expression(in));
        open--;
      } else {
        Joined joined = join(in, left);
        open += isOpen(joined) ? 1 : 0;
        left = joined;
      }
    }
    return left;
  }

  private static Joined join(Tokens in, Relation left) {
    Position at = in.position();
    boolean natural = in.accept("NATURAL");
    Side side = in.atAny("LEFT", "RIGHT", "FULL") ? Side.valueOf(in.take().key()) : Side.INNER;
    boolean cross = in.at("CROSS");
    if (in.atAny("INNER", "CROSS", "OUTER")) {
      in.take();
    }
    in.expect("JOIN");
    Relation right = aliased(in);
    Expression on = ExpressionParser.after(in, "ON");
    if (cross && on == null) {
      return new Joined(
          side,
          left,
          right,
          new Expression.Constant(true, Type.BOOLEAN, at),
          List.of(),
          natural,
          at);
    }
    List<Name> using =
        on == null && in.accept("USING") ? in.parenthesizedList(Tokens::name) : List.of();
    return new Joined(side, left, right, on, using, natural, at);
  }

  private static boolean isOpen(Joined join) {
    return join.on() == null && join.using().isEmpty() && !join.natural();
  }

  /** Makes {@code (a JOIN b) JOIN c ON x} into {@code a JOIN (b JOIN c ON x) ON condition}. */
  private static Joined closeLastOpen(Joined join, Expression condition) {
    if (isOpen(join)) {
      return join.with(join.left(), join.right(), condition);
    }
    Joined closed = closeLastOpen((Joined) join.left(), condition);
    return closed.with(
        closed.left(), join.with(closed.right(), join.right(), join.on()), condition);
  }

  private static Relation aliased(Tokens in) {
    Relation relation = in.nested(RelationParser::primary);
    Name alias = in.alias();
    return alias == null
        ? relation
        : new Relation.Aliased(relation, alias, QueryParser.columnNames(in));
  }

  private static Relation primary(Tokens in) {
    boolean lateral = in.accept("LATERAL");
    if (QueryParser.isParenthesizedQuery(in, 0)) {
      return new Relation.Derived(QueryParser.parenthesized(in), lateral);
    }
    if (in.accept("(")) {
      return closed(in, from(in));
    }
    if (in.accept("GRAPH_TABLE", "(")) {
      return closed(in, new Relation.Derived(GraphQueryParser.graphTable(in), true));
    }
    if (in.accept("TABLE", "(")) {
      return closed(in, tableFunction(in));
    }
    if (in.isAt(1, "(")) {
      return tableFunction(in);
    }
    List<Name> name = in.dottedName();
    return new Relation.Table(name, asOf(in));
  }

  static @Nullable Expression asOf(Tokens in) {
    return in.accept("FOR", "SYSTEM_TIME", "AS", "OF") ? ExpressionParser.sum(in) : null;
  }

  private static Relation closed(Tokens in, Relation relation) {
    in.expect(")");
    return relation;
  }

  private static Relation tableFunction(Tokens in) {
    Name function = in.name();
    List<Expression> arguments = in.parenthesizedList(ExpressionParser::expression);
    return new Relation.TableFunction(function, arguments, in.accept("WITH", "ORDINALITY"));
  }
}
