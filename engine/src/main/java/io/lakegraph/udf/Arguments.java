package io.lakegraph.udf;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values that a user's function is called with, counted from 0. Each has the declared type and
 * is boxed as {@link Kind} describes. Lists, maps and byte arrays must not be changed.
 */
public record Arguments(List<? extends @Nullable Object> values) {
  /** For calling a function from a test. */
  public static Arguments of(@Nullable Object... values) {
    return new Arguments(Arrays.asList(values));
  }

  public boolean isNull(int index) {
    return values.get(index) == null;
  }

  /** An INT or a BIGINT. */
  public long getLong(int index) {
    return get(index, Number.class).longValue();
  }

  /** Any number. */
  public double getDouble(int index) {
    return get(index, Number.class).doubleValue();
  }

  public boolean getBoolean(int index) {
    return get(index, Boolean.class);
  }

  public String getString(int index) {
    return get(index, String.class);
  }

  /** A value that is not NULL, as in {@code get(0, LocalDate.class)}. */
  public <T> T get(int index, Class<T> boxedAs) {
    return boxedAs.cast(requireNonNull(values.get(index), "the argument is NULL"));
  }
}
