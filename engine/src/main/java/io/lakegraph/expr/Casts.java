package io.lakegraph.expr;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.DateText;
import io.lakegraph.data.Decimals;
import io.lakegraph.data.Field;
import io.lakegraph.data.Kind;
import io.lakegraph.data.NumberText;
import io.lakegraph.data.Type;
import io.lakegraph.data.ValueText;
import io.lakegraph.data.Vector;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which types meet in which, and which convert. */
public final class Casts {
  private Casts() {}

  /** The type that values of both widen to, or null if there is none. */
  public static @Nullable Type common(Type left, Type right) {
    if (left.equals(right) || right.kind() == Kind.NULL) {
      return left;
    }
    if (left.kind() == Kind.NULL) {
      return right;
    }
    if (left.isNumeric() && right.isNumeric()) {
      return commonNumber(left, right);
    }
    if (isDated(left) && isDated(right)) {
      return Type.TIMESTAMP;
    }
    if (!haveSameShape(left, right)) {
      return null;
    }
    Set<String> labels = new HashSet<>(left.labels());
    labels.addAll(right.labels());
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < left.fields().size(); i++) {
      Type type = common(left.fields().get(i).type(), right.fields().get(i).type());
      if (type == null) {
        return null;
      }
      fields.add(new Field(left.fields().get(i).name(), type));
    }
    return new Type(left.kind(), 0, 0, List.copyOf(fields), left.graph(), Set.copyOf(labels));
  }

  /** The expressions, all of their common type. A text literal takes the type of the others. */
  public static List<Expr> unify(List<Expr> exprs) {
    Type type = Type.NULL;
    for (Expr expr : exprs) {
      type = isTextLiteral(expr) ? type : widen(type, expr.type());
    }
    for (Expr expr : exprs) {
      type = isTextLiteral(expr) ? widen(type, typeOfText((Literal) expr, type)) : type;
    }
    List<Expr> unified = new ArrayList<>();
    for (Expr expr : exprs) {
      unified.add(cast(expr, type, Cast.Mode.EXPLICIT, ""));
    }
    return unified;
  }

  /** The expression as another type; a literal is converted at once unless that fails. */
  public static Expr cast(Expr expr, Type type, Cast.Mode mode, String target) {
    if (expr.type().equals(type)) {
      return expr;
    }
    if (!isConvertible(expr.type(), type)) {
      throw inColumn(
          target,
          new LakegraphException(
              ErrorCode.TYPE_MISMATCH, "cannot convert " + expr.type() + " to " + type));
    }
    return Constants.foldOnce(new Cast(expr, type, mode, target));
  }

  /** Converts each value. An error names the value and, unless it is empty, the target column. */
  public static Vector convert(Vector source, Type type, Cast.Mode mode, String target) {
    try {
      return source.type().equals(type) ? source : VectorCasts.convert(source, type, mode);
    } catch (LakegraphException e) {
      throw inColumn(target, e);
    }
  }

  public static boolean isConvertible(Type from, Type to) {
    if (from.kind() == Kind.NULL || from.equals(to)) {
      return true;
    }
    if (haveSameShape(from, to)) {
      for (int i = 0; i < from.fields().size(); i++) {
        if (!isConvertible(from.fields().get(i).type(), to.fields().get(i).type())) {
          return false;
        }
      }
      return true;
    }
    if (from.refersToGraph() || to.refersToGraph() || to.kind() == Kind.NULL) {
      return false;
    }
    if (from.kind() == Kind.VARCHAR || to.kind() == Kind.VARCHAR) {
      return true;
    }
    if (from.kind() == Kind.TIMESTAMP) {
      return isDated(to) || to.kind() == Kind.TIME || to.isInteger();
    }
    if (to.kind() == Kind.TIMESTAMP) {
      return isDated(from) || from.isInteger();
    }
    return (from.isNumeric() || from.kind() == Kind.BOOLEAN)
        && (to.isNumeric() || to.kind() == Kind.BOOLEAN);
  }

  /** The type that a text literal has beside a value of another type: '1.5' beside an INT. */
  public static Type typeOfText(Literal literal, Type other) {
    String text = ((String) requireNonNull(literal.value())).strip();
    if (other.isNumeric() && !other.isFloating()) {
      BigDecimal number = NumberText.parseExact(text);
      if (number == null) {
        return Type.VARCHAR;
      }
      if (Decimals.toInteger(number, Type.BIGINT, false) != null) {
        return Decimals.toInteger(number, Type.INT, false) != null ? Type.INT : Type.BIGINT;
      }
      long whole = Math.max(0, Decimals.wholeDigits(number));
      int scale = Math.max(0, number.scale());
      return whole + scale > Type.MAX_DECIMAL_PRECISION
          ? Type.DOUBLE
          : Decimals.type((int) whole, scale);
    }
    if (other.kind() == Kind.BINARY || ValueText.parseOrNull(other, text) != null) {
      return other;
    }
    return isDated(other) && DateText.parseTimestamp(text) != null ? Type.TIMESTAMP : Type.VARCHAR;
  }

  public static boolean isTextLiteral(Expr expr) {
    return expr instanceof Literal literal && literal.value() instanceof String;
  }

  private static Type widen(Type left, Type right) {
    Type type = common(left, right);
    if (type == null) {
      throw new LakegraphException(
          ErrorCode.TYPE_MISMATCH,
          left + " and " + right + " have no common type",
          "Convert one of them with CAST.");
    }
    return type;
  }

  private static Type commonNumber(Type left, Type right) {
    if (left.isFloating() || right.isFloating()) {
      return Type.DOUBLE;
    }
    if (left.isInteger() && right.isInteger()) {
      return Type.BIGINT;
    }
    return Decimals.type(
        Math.max(Decimals.wholeDigits(left), Decimals.wholeDigits(right)),
        Math.max(left.scale(), right.scale()));
  }

  private static boolean haveSameShape(Type left, Type right) {
    return left.kind() == right.kind()
        && left.graph().equals(right.graph())
        && left.fields().size() == right.fields().size();
  }

  private static boolean isDated(Type type) {
    return type.kind() == Kind.DATE || type.kind() == Kind.TIMESTAMP;
  }

  private static LakegraphException inColumn(String target, LakegraphException failure) {
    return target.isEmpty() ? failure : failure.in("column '" + target + "'");
  }
}
