package io.lakegraph.graph.table;

import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All id spaces of a graph, and what is derived from them by vertex number. Spaces come in the
 * order of the vertex labels; those of no label follow. No array that is handed out may be changed.
 */
public final class Vertices {
  private final int capacity;
  private final List<IdSpace> spaces;
  private final Lazy<BitSet> present = new Lazy<>(this::findPresent);
  private final Lazy<int[]> labels = new Lazy<>(this::findLabels);
  private final Lazy<int[]> rowOrdinals = new Lazy<>(this::findRowOrdinals);
  private final Lazy<Places> places = new Lazy<>(this::findPlaces);
  private final Lazy<int[]> standIns = new Lazy<>(this::findStandIns);

  /** Where each number's id is kept. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Places(int[] spaces, int[] ordinals) {}

  public Vertices(int capacity, List<IdSpace> spaces) {
    this.capacity = capacity;
    this.spaces = List.copyOf(spaces);
  }

  /** These vertices with one space replaced, or added if its number is the next one. */
  public Vertices with(int number, IdSpace space, int newCapacity) {
    List<IdSpace> changed = new ArrayList<>(spaces);
    if (number == spaces.size()) {
      changed.add(space);
    } else {
      changed.set(number, space);
    }
    return new Vertices(newCapacity, changed);
  }

  public int capacity() {
    return capacity;
  }

  public List<IdSpace> spaces() {
    return spaces;
  }

  public int presentCount() {
    int count = 0;
    for (IdSpace space : spaces) {
      count += space.rows().liveRows();
    }
    return count;
  }

  public boolean allPresent() {
    return presentCount() == capacity;
  }

  public BitSet present() {
    return present.get();
  }

  /** The label of each present vertex; -1 for the other numbers. */
  public int[] labels() {
    return labels.get();
  }

  /** The ordinal of each present vertex in its label's rows; -1 for the other numbers. */
  public int[] rowOrdinals() {
    return rowOrdinals.get();
  }

  /**
   * What each number means as an edge's end that names no label: the present vertex with the same
   * id, or failing that the number of the id in the first space that has it. Null if every number
   * means itself.
   */
  public int @Nullable [] standIns() {
    int[] numbers = standIns.get();
    return numbers.length == 0 ? null : numbers;
  }

  /** What edges' ends with this label, or none, mean now. The array itself if nothing differs. */
  public int[] resolve(int[] ends, @Nullable String endLabel) {
    int[] meanings = endLabel == null ? standIns() : null;
    if (meanings == null) {
      return ends;
    }
    int[] resolved = Ints.gather(meanings, ends);
    return Arrays.equals(resolved, ends) ? ends : resolved;
  }

  /** The ids of some numbers, present or not; NULL for a negative one or an id of another type. */
  public Vector ids(Type type, int[] numbers, int count) {
    Table only = spaces.size() == 1 ? spaces.get(0).ids() : null;
    if (only != null && only.ordinals() == capacity && spaces.get(0).accepts(type)) {
      Vector ids = only.gather(only.columns().get(0), numbers, count);
      return ids.with(type, ids.nulls());
    }
    int[] spaceOf = places.get().spaces;
    int[] ordinalOf = places.get().ordinals;
    Vector ids = null;
    // The numbers are usually all of one space, so that of the first is tried first.
    int likely = count > 0 && numbers[0] >= 0 ? Math.max(0, spaceOf[numbers[0]]) : 0;
    for (int step = 0, left = count; step < spaces.size() && left > 0; step++) {
      int number = (likely + step) % spaces.size();
      IdSpace space = spaces.get(number);
      int[] ordinals = new int[count];
      int found = 0;
      for (int i = 0; i < count; i++) {
        boolean here = numbers[i] >= 0 && spaceOf[numbers[i]] == number;
        ordinals[i] = here ? ordinalOf[numbers[i]] : -1;
        found += here ? 1 : 0;
      }
      left -= found;
      if (found > 0 && space.accepts(type)) {
        Vector more = space.ids().gather(space.idColumn(), ordinals, count);
        ids = ids == null ? more : coalesce(ids, more);
      }
    }
    return ids == null ? Vector.constant(type, null, count) : ids.with(type, ids.nulls());
  }

  private static Vector coalesce(Vector first, Vector second) {
    VectorBuilder both = new VectorBuilder(first.type(), first.size());
    for (int row = 0; row < first.size(); row++) {
      both.addFrom(first.isNull(row) ? second : first, row);
    }
    return both.build();
  }

  private BitSet findPresent() {
    BitSet numbers = new BitSet(capacity);
    if (allPresent()) {
      numbers.set(0, capacity);
      return numbers;
    }
    int[] ordinals = rowOrdinals();
    for (int number = 0; number < capacity; number++) {
      if (ordinals[number] >= 0) {
        numbers.set(number);
      }
    }
    return numbers;
  }

  private int[] findLabels() {
    if (spaces.size() == 1 && allPresent()) {
      return new int[capacity];
    }
    int[] found = Ints.filled(capacity, -1);
    for (int label = 0; label < spaces.size(); label++) {
      Table rows = spaces.get(label).rows();
      int[] numbers = rows.keys(Segment.VERTEX);
      BitSet deleted = rows.deleted();
      for (int ordinal = 0; ordinal < numbers.length; ordinal++) {
        if (!deleted.get(ordinal)) {
          found[numbers[ordinal]] = label;
        }
      }
    }
    return found;
  }

  private int[] findRowOrdinals() {
    int[] found = Ints.filled(capacity, -1);
    for (IdSpace space : spaces) {
      int[] numbers = space.rows().keys(Segment.VERTEX);
      BitSet deleted = space.rows().deleted();
      for (int ordinal = 0; ordinal < numbers.length; ordinal++) {
        if (!deleted.get(ordinal)) {
          found[numbers[ordinal]] = ordinal;
        }
      }
    }
    return found;
  }

  private Places findPlaces() {
    Places found = new Places(Ints.filled(capacity, -1), new int[capacity]);
    for (int space = 0; space < spaces.size(); space++) {
      int[] numbers = spaces.get(space).ids().keys(Segment.VERTEX);
      for (int ordinal = 0; ordinal < numbers.length; ordinal++) {
        found.spaces[numbers[ordinal]] = space;
        found.ordinals[numbers[ordinal]] = ordinal;
      }
    }
    return found;
  }

  private int[] findStandIns() {
    int[] result = {};
    for (int i = 0; i < spaces.size() && spaces.size() > 1; i++) {
      IdSpace space = spaces.get(i);
      if (space.ids().ordinals() == space.rows().liveRows()) {
        continue;
      }
      int[] numbers = space.ids().keys(Segment.VERTEX);
      int[] ordinals = Ints.negatives(Ints.gather(rowOrdinals(), numbers));
      int[] best = bestNumbers(space.ids().gather(space.idColumn(), ordinals, ordinals.length));
      for (int absent = 0; absent < best.length; absent++) {
        if (best[absent] != numbers[ordinals[absent]]) {
          result = result.length == 0 ? Ints.range(0, capacity) : result;
          result[numbers[ordinals[absent]]] = best[absent];
        }
      }
    }
    return result;
  }

  private int[] bestNumbers(Vector ids) {
    int[] best = Ints.filled(ids.size(), -1);
    int[] ordinals = rowOrdinals();
    for (IdSpace space : spaces) {
      int[] found = space.accepts(ids.type()) ? space.numbers(ids) : new int[0];
      for (int i = 0; i < found.length; i++) {
        if (found[i] >= 0 && (best[i] < 0 || (ordinals[best[i]] < 0 && ordinals[found[i]] >= 0))) {
          best[i] = found[i];
        }
      }
    }
    return best;
  }
}
