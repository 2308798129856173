package io.lakegraph.data;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one order of values that comparisons, sorts and groups share. */
public final class ValueOrder {
  private ValueOrder() {}

  /** Orders two boxed values of one type. NULL is the smallest, also inside a nested value. */
  public static int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left != null, right != null);
    }
    if (left instanceof Long number) {
      return Long.compare(number, (Long) right);
    }
    if (left instanceof Double number) {
      return compareDoubles(number, (Double) right);
    }
    if (left instanceof BigDecimal number) {
      return number.compareTo((BigDecimal) right);
    }
    if (left instanceof String text) {
      return compareCodePoints(text, (String) right);
    }
    if (left instanceof byte[] bytes) {
      return Arrays.compareUnsigned(bytes, (byte[]) right);
    }
    if (left instanceof List<?> list) {
      return compareLists(list, (List<?>) right);
    }
    if (left instanceof Map<?, ?> map) {
      return compareLists(sortedEntries(map), sortedEntries((Map<?, ?>) right));
    }
    if (left instanceof GraphPath path) {
      GraphPath other = (GraphPath) right;
      int order = compareLists(path.vertices(), other.vertices());
      return order != 0 ? order : compareLists(path.edges(), other.edges());
    }
    return Long.compare(Boxing.unbox(left), Boxing.unbox(right));
  }

  /** The two zeros are equal; NaN equals itself and is the largest. */
  public static int compareDoubles(double left, double right) {
    return left == right ? 0 : Double.compare(left, right);
  }

  /** String.compareTo orders UTF-16 units, which disagrees with the order of UTF-8 bytes. */
  private static int compareCodePoints(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  private static int compareLists(List<?> left, List<?> right) {
    int shared = Math.min(left.size(), right.size());
    for (int i = 0; i < shared; i++) {
      int order = compare(left.get(i), right.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.size(), right.size());
  }

  private static List<?> sortedEntries(Map<?, ?> map) {
    List<List<Object>> entries = new ArrayList<>(map.size());
    map.forEach((key, value) -> entries.add(Arrays.asList(key, value)));
    entries.sort(ValueOrder::compare);
    return entries;
  }
}
