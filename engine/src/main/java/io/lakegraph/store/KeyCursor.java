package io.lakegraph.store;

import io.lakegraph.graph.table.Segment;
import io.lakegraph.graph.table.Table;
import java.util.BitSet;
import java.util.function.IntConsumer;

/** Finds a table's live rows for keys that come in rising order, by galloping through segments. */
final class KeyCursor {
  private final Table table;
  private final BitSet deleted;
  private final int[][] firsts;
  private final int[][] seconds;
  private final int[] positions;

  KeyCursor(Table table, boolean edges) {
    this.table = table;
    this.deleted = table.deleted();
    int count = table.segments().size();
    firsts = new int[count][];
    seconds = new int[count][];
    positions = new int[count];
    for (int i = 0; i < count; i++) {
      firsts[i] = table.segments().get(i).ints(Segment.VERTEX);
      seconds[i] = edges ? table.segments().get(i).ints(Segment.TARGET) : firsts[i];
    }
  }

  /** Gives the ordinals of the rows with these keys. For a vertex, both keys are its number. */
  void find(int first, int second, IntConsumer ordinals) {
    long wanted = (long) first << 32 | second;
    for (int segment = 0; segment < positions.length; segment++) {
      int row = seek(segment, wanted);
      for (; row < firsts[segment].length && key(segment, row) == wanted; row++) {
        if (!deleted.get(table.base(segment) + row)) {
          ordinals.accept(table.base(segment) + row);
        }
      }
      positions[segment] = row;
    }
  }

  private long key(int segment, int row) {
    return (long) firsts[segment][row] << 32 | seconds[segment][row];
  }

  private int seek(int segment, long wanted) {
    int size = firsts[segment].length;
    int low = positions[segment];
    int high = low;
    for (long step = 1; high < size && key(segment, high) < wanted; step *= 2) {
      low = high + 1;
      high = (int) Math.min(size, high + step);
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (key(segment, middle) < wanted) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
