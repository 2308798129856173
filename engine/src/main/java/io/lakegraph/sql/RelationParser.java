package io.lakegraph.sql;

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

  private static Relation joins(Tokens in, Relation first) {
    Relation left = first;
    while (in.atAny("JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "FULL", "NATURAL")) {
      in.lengthenChain();
      Position at = in.position();
      boolean natural = in.accept("NATURAL");
      Side side = in.atAny("LEFT", "RIGHT", "FULL") ? Side.valueOf(in.take().key()) : Side.INNER;
      if (in.atAny("INNER", "CROSS", "OUTER")) {
        in.take();
      }
      in.expect("JOIN");
      Relation right = aliased(in);
      Expression on = ExpressionParser.after(in, "ON");
      List<Name> using =
          on == null && in.accept("USING") ? in.parenthesizedList(Tokens::name) : List.of();
      left = new Joined(side, left, right, on, using, natural, at);
    }
    return left;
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
