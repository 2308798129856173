package io.lakegraph.bind;

import static java.util.Objects.requireNonNull;

import io.lakegraph.catalog.Declarations;
import io.lakegraph.data.Field;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Case;
import io.lakegraph.expr.Cast;
import io.lakegraph.expr.Casts;
import io.lakegraph.expr.Evaluator;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Logical;
import io.lakegraph.expr.Symbol;
import io.lakegraph.function.Functions;
import io.lakegraph.plan.Filter;
import io.lakegraph.plan.Plans;
import io.lakegraph.sql.Expression;
import io.lakegraph.sql.Expression.Invocation;
import io.lakegraph.sql.Name;
import io.lakegraph.sql.PatternSyntax;
import io.lakegraph.sql.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Resolves the names and types of expressions over one set of rows. */
final class ExpressionBinder {
  private final Context context;
  private final Scope scope;
  private final Subqueries subqueries;
  private final Map<String, Expr> aliases = new HashMap<>();
  private final List<Map.Entry<Expression, Expr>> settled = new ArrayList<>();
  private @Nullable Summaries summaries;
  private @Nullable Column subject;
  private @Nullable Map<Symbol, Symbol> previous;

  ExpressionBinder(Context context, List<Column> columns) {
    this.context = context;
    this.scope = new Scope(columns, context.outer());
    this.subqueries = new Subqueries(this);
  }

  /** Keeps the rows that meet a condition, if there is one. */
  static Rows filter(Context context, Rows rows, @Nullable Expression condition) {
    if (condition == null) {
      return rows;
    }
    ExpressionBinder binder = new ExpressionBinder(context, rows.columns());
    Expr bound = binder.condition(condition);
    return rows.withPlan(new Filter(binder.subqueries.attach(rows.plan()), bound));
  }

  /** An expression that reads no row, worked out now. */
  static Literal constant(Context context, Expression expression) {
    ExpressionBinder binder = new ExpressionBinder(context.inside(null), List.of());
    Expr bound = binder.bind(expression);
    if (!binder.subqueries.isEmpty()) {
      throw Errors.invalid(expression.at(), "this must be a constant, not a subquery");
    }
    return Errors.at(expression.at(), () -> new Literal(Evaluator.constant(bound), bound.type()));
  }

  Context context() {
    return context;
  }

  Scope scope() {
    return scope;
  }

  Subqueries subqueries() {
    return subqueries;
  }

  /** Lets expressions hold aggregates and window functions, which are gathered there. */
  void allowSummaries(Summaries gathered) {
    summaries = gathered;
  }

  boolean allowsSummaries() {
    return summaries != null;
  }

  /** Lets a name that no column has stand for an item of the select list. */
  void addAlias(Name alias, Expr value) {
    aliases.putIfAbsent(alias.key(), value);
  }

  /** Gives an expression this value wherever it is written again, as a subquery that is a key. */
  void settle(Expression expression, Expr value) {
    settled.add(Map.entry(expression, value));
  }

  private @Nullable Expr settled(Expression expression) {
    for (Map.Entry<Expression, Expr> known : settled) {
      if (Syntax.same(known.getKey(), expression)) {
        return known.getValue();
      }
    }
    return null;
  }

  /** Makes bare names the properties of this element first, as inside its own brackets. */
  void speakOf(@Nullable Column element) {
    subject = element;
  }

  /** Lets expressions use PREVIOUS; the map gains a symbol for each element that they ask for. */
  void allowPrevious(Map<Symbol, Symbol> symbols) {
    previous = symbols;
  }

  @Nullable Map<Symbol, Symbol> previous() {
    return previous;
  }

  List<Expr> bindAll(List<Expression> expressions) {
    List<Expr> bound = new ArrayList<>();
    expressions.forEach(expression -> bound.add(bind(expression)));
    return bound;
  }

  Expr bind(Expression expression) {
    try {
      context.environment().countPart(1);
      Expr known = settled(expression);
      return known != null ? known : resolve(expression);
    } catch (LakegraphException e) {
      throw e.at(expression.at());
    }
  }

  /** A condition that keeps a row only if it is true, so that NULL and FALSE are alike. */
  Expr condition(Expression expression) {
    if (settled(expression) != null) {
      return truthValue(expression);
    }
    if (expression instanceof Expression.Junction junction) {
      return new Logical(junction.isAnd(), junction.terms().stream().map(this::condition).toList());
    }
    return expression instanceof Expression.AnyOf any
        ? Errors.at(any.at(), () -> any(any, true))
        : truthValue(expression);
  }

  private Expr truthValue(Expression expression) {
    Expr bound = bind(expression);
    if (bound.type().kind() != Kind.BOOLEAN && bound.type().kind() != Kind.NULL) {
      throw Errors.mismatch(
          expression.at(), "a condition must be a BOOLEAN, and this is " + bound.type());
    }
    return Cast.explicit(bound, Type.BOOLEAN);
  }

  /** The column that the expression is nothing but the name of, if it is. */
  @Nullable Column column(Expression expression) {
    if (expression instanceof Expression.Reference reference) {
      return isSubjectProperty(reference.name()) ? null : scope.find(reference.name());
    }
    if (expression instanceof Expression.Member member
        && member.base() instanceof Expression.Reference table) {
      return scope.find(table.name(), member.name());
    }
    return null;
  }

  private Expr resolve(Expression expression) {
    if (expression instanceof Expression.Constant constant) {
      return new Literal(constant.value(), constant.type());
    }
    if (expression instanceof Expression.Placeholder placeholder) {
      return context.environment().parameter(placeholder.index());
    }
    if (expression instanceof Expression.Reference reference) {
      return reference(reference.name());
    }
    if (expression instanceof Expression.Member member) {
      Column column = column(member);
      return column != null ? column.symbol() : member(member);
    }
    if (expression instanceof Invocation invocation) {
      return InvocationBinder.bind(this, invocation, summaries);
    }
    if (expression instanceof Expression.Junction junction) {
      return new Logical(
          junction.isAnd(), junction.terms().stream().map(this::truthValue).toList());
    }
    if (expression instanceof Expression.Choice choice) {
      return choice(choice.parts());
    }
    if (expression instanceof Expression.Conversion conversion) {
      Expr operand = ElementBinder.storable(context, bind(conversion.operand()), conversion.type());
      return Casts.cast(
          operand, conversion.type(), conversion.orNull() ? Cast.Mode.TRY : Cast.Mode.EXPLICIT, "");
    }
    if (expression instanceof Expression.ScalarQuery scalar) {
      return subqueries.scalar(scalar.query(), scalar.at());
    }
    if (expression instanceof Expression.Exists exists) {
      return subqueries.exists(exists.query());
    }
    if (expression instanceof Expression.AnyOf any) {
      return any(any, false);
    }
    if (expression instanceof Expression.Labeled labeled) {
      return ElementBinder.labeled(context, bind(labeled.element()), labeled.labels());
    }
    if (expression instanceof Expression.Construction construction) {
      return construction(construction.fields());
    }
    throw Errors.invalid(
        expression.at(), "an INTERVAL can only be added to or taken from a date or a time");
  }

  private Expr reference(Name name) {
    if (isSubjectProperty(name)) {
      return ElementBinder.property(this, requireNonNull(subject), name);
    }
    Column local = scope.findLocal(name);
    if (local != null) {
      return local.symbol();
    }
    Expr alias = aliases.get(name.key());
    if (alias != null) {
      return alias;
    }
    List<Column> owners =
        scope.columns().stream()
            .filter(column -> ElementBinder.hasProperty(context, column, name))
            .toList();
    if (owners.size() == 1) {
      return ElementBinder.property(this, owners.get(0), name);
    }
    Column outer = owners.isEmpty() ? scope.find(name) : null;
    if (outer != null) {
      return outer.symbol();
    }
    if (name.is("pi")) {
      return Functions.call("pi");
    }
    if (subject != null) {
      return ElementBinder.property(this, subject, name);
    }
    if (owners.isEmpty()) {
      throw LakegraphException.unknown(
          "column", name.text(), Plans.concat(scope.names(), aliases.keySet()));
    }
    throw new LakegraphException(
        ErrorCode.AMBIGUOUS_NAME,
        "more than one variable has a property '" + name + "'",
        "Write "
            + owners.get(0).name()
            + "."
            + name
            + " or "
            + owners.get(1).name()
            + "."
            + name
            + ".");
  }

  private boolean isSubjectProperty(Name name) {
    return subject != null && ElementBinder.hasProperty(context, subject, name);
  }

  private Expr member(Expression.Member member) {
    Name name = member.name();
    Column owner =
        member.base() instanceof Expression.Reference reference
            ? scope.find(reference.name())
            : column(member.base());
    if (owner == null
        && member.base() instanceof Expression.Reference reference
        && !isKnown(reference.name())) {
      throw LakegraphException.unknown(
          "table or variable", reference.name().text(), scope.owners());
    }
    Expr base = owner == null ? bind(member.base()) : owner.symbol();
    if (!base.type().isElement()) {
      return Errors.at(name.at(), () -> Functions.field(base, name.text()));
    }
    return owner == null
        ? ElementBinder.property(this, base, name)
        : ElementBinder.property(this, owner, name);
  }

  private boolean isKnown(Name name) {
    return aliases.containsKey(name.key())
        || isSubjectProperty(name)
        || scope.columns().stream()
            .anyMatch(column -> ElementBinder.hasProperty(context, column, name));
  }

  private Expr choice(List<Expression> parts) {
    List<Expr> results = new ArrayList<>();
    List<Expr> conditions = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      Expression part = parts.get(i);
      boolean isResult = i % 2 == 1;
      Supplier<Expr> reached = () -> reached(conditions, isResult);
      if (!isResult && i + 1 < parts.size()) {
        conditions.add(subqueries.onlyWhere(reached, () -> condition(part)));
      } else {
        results.add(subqueries.onlyWhere(reached, () -> bind(part)));
      }
    }
    List<Expr> children = new ArrayList<>(Casts.unify(results));
    Type type = children.get(0).type();
    for (int i = 0; i < conditions.size(); i++) {
      children.add(2 * i, conditions.get(i));
    }
    return new Case(children, type);
  }

  /**
   * Whether a row gets past a CASE's conditions so far or, for a result, meets the last alone. It
   * is plain TRUE where that cannot be told before the subqueries run.
   */
  private Expr reached(List<Expr> conditions, boolean meetsLast) {
    List<Expr> children = new ArrayList<>();
    for (Expr condition : conditions) {
      if (!Exprs.isDeterministic(condition)
          || (summaries != null && summaries.readsWindow(condition))) {
        return Literal.TRUE;
      }
      children.addAll(List.of(condition, Literal.FALSE));
    }
    if (meetsLast) {
      children.set(children.size() - 1, Literal.TRUE);
    }
    children.add(meetsLast ? Literal.FALSE : Literal.TRUE);
    return conditions.isEmpty() ? Literal.TRUE : new Case(children, Type.BOOLEAN);
  }

  private Expr any(Expression.AnyOf any, boolean onlyTruthCounts) {
    List<Expression> operands =
        any.operand() instanceof Invocation row && row.function().is("row")
            ? row.arguments()
            : List.of(any.operand());
    return subqueries.any(bindAll(operands), any, onlyTruthCounts);
  }

  private Expr construction(List<PatternSyntax.Property> properties) {
    List<Expr> values = bindAll(properties.stream().map(PatternSyntax.Property::value).toList());
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      Declarations.addColumn(fields, properties.get(i).name(), values.get(i).type());
    }
    return Cast.explicit(Functions.call("row", values), Type.row(fields));
  }
}
