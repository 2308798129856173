package io.lakegraph.connectors.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegraph.data.Field;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Cast;
import io.lakegraph.expr.Casts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Brings values from the type that a file stored them in to the one that the table has since. */
public final class Promotion {
  private Promotion() {}

  /** The fields of a ROW are matched by name, and are NULL where the file has none. */
  public static Vector apply(Vector stored, Type type) {
    Type from = stored.type();
    if (from.equals(type)) {
      return stored;
    }
    if ((from.kind() == Kind.INT && type.kind() == Kind.BIGINT)
        || (from.layout() == Kind.Layout.BYTES && type.kind() == Kind.BINARY)) {
      return stored.with(type, stored.nulls());
    }
    if (from.isInteger() && type.isFloating()) {
      return Casts.convert(stored, type, Cast.Mode.EXPLICIT, "");
    }
    VectorBuilder promoted = new VectorBuilder(type, stored.size());
    for (int row = 0; row < stored.size(); row++) {
      promoted.add(apply(stored.get(row), from, type));
    }
    return promoted.build();
  }

  private static @Nullable Object apply(@Nullable Object value, Type from, Type to) {
    if (value == null || from.equals(to)) {
      return value;
    }
    if (from.kind() == to.kind() && !to.fields().isEmpty()) {
      return nested(value, from, to);
    }
    if (value instanceof byte[] bytes && to.kind() == Kind.VARCHAR) {
      return new String(bytes, UTF_8);
    }
    if (value instanceof String text && to.kind() == Kind.BINARY) {
      return text.getBytes(UTF_8);
    }
    if (from.kind() == Kind.FLOAT && to.kind() == Kind.DOUBLE) {
      // Hudi widens a float through its shortest decimal digits.
      return Double.valueOf(Float.toString(((Double) value).floatValue()));
    }
    boolean allowed =
        (from.isNumeric() && to.isNumeric())
            || (from.fields().isEmpty() && to.kind() == Kind.VARCHAR)
            || (from.kind() == Kind.VARCHAR
                && (to.kind() == Kind.DECIMAL || to.kind() == Kind.DATE));
    if (!allowed) {
      throw new LakegraphException(
          ErrorCode.SCHEMA_MISMATCH,
          "it is stored as " + from + ", but the table's schema says " + to);
    }
    return Casts.convert(Vector.of(from, List.of(value)), to, Cast.Mode.ASSIGN, "").get(0);
  }

  private static Object nested(Object value, Type from, Type to) {
    if (value instanceof Map<?, ?> entries) {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      entries.forEach(
          (key, item) ->
              map.put(apply(key, from.key(), to.key()), apply(item, from.element(), to.element())));
      return map;
    }
    List<?> items = (List<?>) value;
    List<@Nullable Object> promoted = new ArrayList<>();
    if (to.kind() == Kind.ARRAY) {
      items.forEach(item -> promoted.add(apply(item, from.element(), to.element())));
      return promoted;
    }
    for (Field field : to.fields()) {
      int index = Field.indexOf(from.fields(), field.name());
      promoted.add(
          index < 0
              ? null
              : apply(items.get(index), from.fields().get(index).type(), field.type()));
    }
    return promoted;
  }
}
