package io.lakegraph.expr;

import io.lakegraph.data.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A constant, boxed as {@link Kind} describes. */
public record Literal(@Nullable Object value, Type type) implements Expr {
  public static final Literal TRUE = new Literal(true, Type.BOOLEAN);
  public static final Literal FALSE = new Literal(false, Type.BOOLEAN);
  public static final Literal NULL = new Literal(null, Type.NULL);

  public static Literal of(long value) {
    return new Literal(value, Type.BIGINT);
  }

  public static Literal of(String value) {
    return new Literal(value, Type.VARCHAR);
  }

  // Written out because a record's own methods are linked at first use, which slows a cold start.
  @Override
  public boolean equals(Object other) {
    return other instanceof Literal that
        && Objects.equals(value, that.value)
        && type.equals(that.type);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(value);
  }

  @Override
  public String toString() {
    return value instanceof String text ? "'" + text + "'" : String.valueOf(value);
  }
}
