package io.lakegraph.aggregate;

import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Cast;
import io.lakegraph.expr.Casts;
import io.lakegraph.expr.Evaluator;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Literal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arguments of one call as they were written, with checks that convert them or explain. */
final class Arguments {
  private final String function;
  private final List<Expr> values;

  Arguments(String function, List<Expr> values) {
    this.function = function;
    this.values = values;
  }

  Arguments count(int least, int most) {
    if (values.size() < least || values.size() > most) {
      String wanted = least == most ? String.valueOf(least) : least + " to " + most;
      throw new LakegraphException(
          ErrorCode.TYPE_MISMATCH,
          function
              + " takes "
              + wanted
              + (most == 1 ? " argument" : " arguments")
              + ", not "
              + values.size());
    }
    return this;
  }

  Aggregates.Signature gives(Type type, Expr... arguments) {
    return new Aggregates.Signature(function, List.of(arguments), type);
  }

  Type type(int position) {
    return values.get(position).type();
  }

  Expr number(int position) {
    return checked(position, type(position).isNumeric(), "a number", Type.BIGINT);
  }

  Expr integer(int position) {
    return checked(position, type(position).isInteger(), "an integer", Type.BIGINT);
  }

  Expr condition(int position) {
    return checked(position, type(position).kind() == Kind.BOOLEAN, "a BOOLEAN", Type.BOOLEAN);
  }

  Expr real(int position) {
    return Casts.cast(number(position), Type.DOUBLE, Cast.Mode.EXPLICIT, "");
  }

  Expr text(int position) {
    return Casts.cast(values.get(position), Type.VARCHAR, Cast.Mode.EXPLICIT, "");
  }

  Expr comparable(int position) {
    if (type(position).refersToGraph()) {
      throw mismatch(position, "a value that has an order")
          .withHint("Use one of its properties, such as its id.");
    }
    return values.get(position);
  }

  Expr constantUpTo(int position, int most) {
    Object value = constant(position, real(position));
    if (!(value instanceof Double number && number >= 0 && number <= most)) {
      throw new LakegraphException(
          ErrorCode.INVALID_VALUE,
          describe(position) + " must be from 0 to " + most + ", not " + value);
    }
    return new Literal(value, Type.DOUBLE);
  }

  /** A comma when it is left out, and nothing when it is NULL. */
  Expr separator(int position) {
    Object value = position < values.size() ? constant(position, text(position)) : ",";
    return Literal.of(value == null ? "" : (String) value);
  }

  private @Nullable Object constant(int position, Expr converted) {
    if (!Exprs.symbols(converted).isEmpty()) {
      throw new LakegraphException(
          ErrorCode.INVALID_QUERY, describe(position) + " must be a constant");
    }
    return Evaluator.constant(converted);
  }

  private Expr checked(int position, boolean fits, String wanted, Type typeOfNull) {
    if (type(position).kind() == Kind.NULL) {
      return new Literal(null, typeOfNull);
    }
    if (!fits) {
      throw mismatch(position, wanted).withHint("Convert it with CAST.");
    }
    return values.get(position);
  }

  private LakegraphException mismatch(int position, String wanted) {
    return new LakegraphException(
        ErrorCode.TYPE_MISMATCH,
        describe(position) + " must be " + wanted + ", not " + type(position));
  }

  private String describe(int position) {
    return (values.size() == 1 ? "the argument" : "argument " + (position + 1)) + " of " + function;
  }
}
