package io.lakegraph.sql;

import io.lakegraph.error.Position;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses the clauses of a graph query. */
final class GraphQueryParser {
  private GraphQueryParser() {}

  static Query.OnGraph query(Tokens in, @Nullable Name graph, @Nullable Clause first) {
    Position at = in.position();
    List<Clause> clauses = new ArrayList<>();
    if (first != null) {
      clauses.add(first);
    }
    if (in.accept("CALL")) {
      clauses.add(procedure(in));
    }
    while (addClause(in, clauses)) {
      in.lengthenChain();
    }
    return new Query.OnGraph(graph, clauses, at);
  }

  private static boolean addClause(Tokens in, List<Clause> clauses) {
    boolean afterReturn =
        !clauses.isEmpty() && clauses.get(clauses.size() - 1) instanceof Clause.Return;
    boolean announced = in.accept("NEXT") || in.accept("THEN");
    if (in.at("MATCH") || in.at("OPTIONAL", "MATCH")) {
      if (afterReturn && !announced) {
        return false; // More likely a new statement whose semicolon is missing.
      }
      boolean optional = in.accept("OPTIONAL");
      in.take();
      clauses.add(matching(in, optional));
    } else if (in.accept("LET") || in.accept(",", "LET")) {
      clauses.add(let(in));
    } else if (in.at(",")
        && !clauses.isEmpty()
        && clauses.get(clauses.size() - 1) instanceof Clause.Let) {
      in.take();
      clauses.add(let(in));
    } else if (in.accept("FILTER", "WHERE") || in.accept("FILTER") || in.accept("WHERE")) {
      clauses.add(new Clause.Keep(ExpressionParser.expression(in)));
    } else if (in.atAny("ORDER", "LIMIT", "OFFSET", "SKIP", "FETCH")) {
      return addPage(in, clauses);
    } else if (in.accept("RETURN")) {
      boolean distinct = InvocationParser.distinct(in);
      Query.Projection projection =
          QueryParser.projection(in, distinct, in.commaList(QueryParser::item));
      clauses.add(new Clause.Return(projection.paged(QueryParser.paging(in))));
    } else if (announced) {
      throw in.expectedOneOf("MATCH", "FILTER", "LET", "RETURN");
    } else {
      return false;
    }
    return true;
  }

  private static boolean addPage(Tokens in, List<Clause> clauses) {
    if (in.at("ORDER") && !in.isAt(1, "BY")) {
      in.expect("ORDER", "BY");
    }
    return clauses.add(new Clause.Page(QueryParser.paging(in)));
  }

  static Clause matching(Tokens in, boolean optional) {
    List<PatternSyntax.Alternatives> patterns = in.commaList(PatternParser::alternatives);
    return new Clause.Matching(optional, patterns, ExpressionParser.after(in, "WHERE"));
  }

  private static Clause let(Tokens in) {
    boolean global = in.isName(1) && in.accept("GLOBAL");
    Name variable = in.name();
    if (global && !in.at(".")) {
      in.expect(".");
    }
    Name property = in.accept(".") ? in.anyName() : null;
    in.expectAny("=", "AS");
    return new Clause.Let(global, variable, property, ExpressionParser.expression(in));
  }

  private static Clause procedure(Tokens in) {
    Name name = in.name();
    List<Clause.Argument> arguments =
        in.accept("(", ")") ? List.of() : in.parenthesizedList(GraphQueryParser::argument);
    if (!in.accept("YIELD")) {
      return new Clause.Procedure(name, arguments, List.of(), false);
    }
    boolean byName = !in.at("(");
    return new Clause.Procedure(
        name,
        arguments,
        in.at("(")
            ? in.parenthesizedList(GraphQueryParser::yielded)
            : in.commaList(GraphQueryParser::yielded),
        byName);
  }

  private static Clause.Argument argument(Tokens in) {
    Name name = in.isAt(1, "=>") ? in.anyName() : null;
    in.accept("=>");
    return new Clause.Argument(name, ExpressionParser.expression(in));
  }

  private static Clause.Yielded yielded(Tokens in) {
    Name first = in.name();
    return in.accept("AS")
        ? new Clause.Yielded(first, in.anyName())
        : new Clause.Yielded(null, first);
  }

  /** What GRAPH_TABLE's parentheses hold: {@code graph MATCH ... COLUMNS (...)}. */
  static Query graphTable(Tokens in) {
    Name graph = in.at("MATCH") ? null : in.name();
    in.accept(",");
    if (!in.at("MATCH")) {
      in.expect("MATCH");
    }
    Query.OnGraph query = query(in, graph, null);
    if (in.accept("COLUMNS")) {
      query
          .clauses()
          .add(
              new Clause.Return(
                  QueryParser.projection(in, false, in.parenthesizedList(QueryParser::item))));
    }
    return query;
  }

  /** A query or a pattern, in parentheses, in braces or bare. */
  static Query existsOperand(Tokens in) {
    if (QueryParser.isParenthesizedQuery(in, 0)) {
      return QueryParser.parenthesized(in);
    }
    Position at = in.position();
    if (!in.at("{") && !in.at("(", "(")) {
      Clause bare =
          new Clause.Matching(false, List.of(in.nested(PatternParser::alternatives)), null);
      return new Query.OnGraph(null, List.of(bare), at);
    }
    String closer = in.take().key().equals("{") ? "}" : ")";
    Query query =
        QueryParser.startsQuery(in, 0)
            ? QueryParser.query(in)
            : in.nested(inside -> query(inside, null, matching(inside, false)));
    in.expect(closer);
    return query;
  }
}
