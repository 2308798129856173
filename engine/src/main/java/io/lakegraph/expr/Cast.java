package io.lakegraph.expr;

import io.lakegraph.data.Type;
import java.util.List;

/** A conversion to another type. */
public record Cast(Expr operand, Type type, Mode mode, String target) implements Expr {
  /** What becomes of a value that the new type cannot hold exactly. */
  public enum Mode {
    /** CAST: a fraction is cut off or rounded; anything else that does not fit is an error. */
    EXPLICIT,
    /** TRY_CAST: as CAST, with NULL in place of the error. */
    TRY,
    /** Storing in the column named by {@code target}: an integer refuses a fraction too. */
    ASSIGN
  }

  public static Expr explicit(Expr operand, Type type) {
    return operand.type().equals(type) ? operand : new Cast(operand, type, Mode.EXPLICIT, "");
  }

  @Override
  public List<Expr> children() {
    return List.of(operand);
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new Cast(children.get(0), type, mode, target);
  }

  @Override
  public String toString() {
    return "CAST(" + operand + " AS " + type + ")";
  }
}
