package io.lakegraph.aggregate;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code array_agg}, and {@code collect_list}, which skips NULLs and is never NULL itself. */
final class ArrayCollector extends Accumulator {
  private static final int ELEMENT_BYTES = 24;

  private final Type type;
  private final boolean keepsNulls;
  private final List<@Nullable List<@Nullable Object>> lists = new ArrayList<>();
  private long heldBytes;

  ArrayCollector(Type type, boolean keepsNulls) {
    super(keepsNulls ? 0 : 1);
    this.type = type;
    this.keepsNulls = keepsNulls;
  }

  @Override
  void resize(int groups) {
    lists.addAll(Collections.nCopies(groups - lists.size(), null));
  }

  @Override
  void addPresent(Vector[] inputs, int[] groups, int count) {
    for (int i = 0; i < count; i++) {
      list(groups[i]).add(inputs[0].get(i));
    }
    heldBytes += inputs[0].estimatedBytes() + (long) count * ELEMENT_BYTES;
  }

  @Override
  void mergePresent(Vector[] state, int[] groups, int count) {
    for (int i = 0; i < count; i++) {
      list(groups[i]).addAll((List<?>) requireNonNull(state[0].get(i)));
    }
    heldBytes += state[0].estimatedBytes();
  }

  private List<@Nullable Object> list(int group) {
    List<@Nullable Object> list = lists.get(group);
    if (list == null) {
      list = new ArrayList<>(2);
      lists.set(group, list);
    }
    return list;
  }

  @Override
  public Vector[] state(int from, int count) {
    return new Vector[] {result(from, count)};
  }

  @Override
  public Vector result(int from, int count) {
    VectorBuilder result = new VectorBuilder(type, count);
    for (List<@Nullable Object> list : lists.subList(from, from + count)) {
      if (list != null) {
        result.add(new ArrayList<>(list));
      } else {
        result.add(keepsNulls ? null : List.of());
      }
    }
    return result.build();
  }

  @Override
  int bytesPerGroup() {
    return 48;
  }

  @Override
  long variableBytes() {
    return heldBytes;
  }
}
