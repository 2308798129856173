package io.lakegraph.function;

import io.lakegraph.data.Decimals;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.data.ValueOrder;
import io.lakegraph.data.ValueText;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Call;
import io.lakegraph.expr.Cast;
import io.lakegraph.expr.Casts;
import io.lakegraph.expr.Constants;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Literal;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/**
 * Gives the two sides of a comparison one type. A literal goes to the right and is converted where
 * that is exact, which keeps a column bare for scans to prune by.
 */
final class Operands {
  private Operands() {}

  static Call match(Comparison comparison, Expr writtenLeft, Expr writtenRight) {
    Expr left = foldIfConstant(writtenLeft);
    Expr right = foldIfConstant(writtenRight);
    if (left instanceof Literal && !(right instanceof Literal)) {
      return match(comparison.mirrored(), right, left);
    }
    if (left.type().kind() == Kind.VARCHAR) {
      left = readText(comparison, left, right.type());
    } else if (right.type().kind() == Kind.VARCHAR) {
      right = readText(comparison, right, left.type());
    }
    Type common = Casts.common(left.type(), right.type());
    if (common == null) {
      throw new LakegraphException(
          ErrorCode.TYPE_MISMATCH,
          "cannot compare " + left.type() + " with " + right.type(),
          "Convert one side with CAST.");
    }
    if (!comparison.isEquality()) {
      requireOrdered(common);
    }
    if (right instanceof Literal literal && !left.type().equals(right.type())) {
      right = adapt(comparison, literal, left.type());
    }
    boolean storedAlike =
        left.type().equals(right.type())
            || (left.type().isInteger() && right.type().isInteger())
            || (left.type().kind() == right.type().kind() && !common.graph().isEmpty());
    List<Expr> operands = List.of(left, right);
    return new Call(comparison, storedAlike ? operands : Casts.unify(operands), Type.BOOLEAN);
  }

  static void requireOrdered(Type type) {
    if (type.refersToGraph()) {
      throw new LakegraphException(
          ErrorCode.TYPE_MISMATCH,
          type + " values can only be tested for equality",
          "Compare their ids or properties.");
    }
  }

  static Expr foldIfConstant(Expr expr) {
    return expr.children().isEmpty() || !Exprs.symbols(expr).isEmpty()
        ? expr
        : Constants.fold(expr);
  }

  /** Text beside a number, a date or a boolean is read as one. */
  private static Expr readText(Comparison comparison, Expr text, Type other) {
    if (other.kind() == Kind.VARCHAR
        || !other.fields().isEmpty()
        || !Casts.isConvertible(Type.VARCHAR, other)) {
      return text;
    }
    Type type = other;
    if (text instanceof Literal literal && literal.value() instanceof String written) {
      type = Casts.typeOfText(literal, other);
      if (type.kind() == Kind.VARCHAR) {
        throw ValueText.invalid(other, written);
      }
    } else if (other.isNumeric()) {
      type = other.isInteger() && comparison.isEquality() ? Type.BIGINT : Type.DOUBLE;
    } else if (other.kind() == Kind.DATE) {
      type = Type.TIMESTAMP;
    }
    return Casts.cast(text, type, Cast.Mode.ASSIGN, "");
  }

  /** A literal of the column's type that gives the same answers, or else the literal as it is. */
  private static Expr adapt(Comparison comparison, Literal literal, Type column) {
    Object value = literal.value();
    if (value == null) {
      return column.kind() == Kind.NULL ? literal : new Literal(null, column);
    }
    if (column.kind() == Kind.NULL || !column.fields().isEmpty() || column.refersToGraph()) {
      return literal;
    }
    if (value instanceof BigDecimal number && column.isInteger() && !comparison.isEquality()) {
      boolean up = comparison == Comparison.LESS || comparison == Comparison.GREATER_OR_EQUAL;
      BigDecimal bound = number.setScale(0, up ? RoundingMode.CEILING : RoundingMode.FLOOR);
      Long integer = Decimals.toInteger(bound, column, false);
      return integer == null ? literal : new Literal(integer, column);
    }
    Literal converted = tryCast(literal, column);
    // A stored FLOAT 0.4 is meant to equal the literal 0.4, though neither holds the other.
    boolean isNearest = value instanceof BigDecimal && column.isFloating();
    boolean isExact = ValueOrder.compare(tryCast(converted, literal.type()).value(), value) == 0;
    return converted.value() != null && (isNearest || isExact) ? converted : literal;
  }

  private static Literal tryCast(Literal literal, Type type) {
    return (Literal) Casts.cast(literal, type, Cast.Mode.TRY, "");
  }
}
