package io.lakegraph.store;

import io.lakegraph.flow.Job;
import io.lakegraph.graph.table.Ints;
import io.lakegraph.graph.table.Segment;
import io.lakegraph.graph.table.Table;
import java.util.BitSet;
import java.util.List;

/**
 * Folds a table's newest segments together, so that each is more than twice the size of the next. A
 * table then has few segments, and a row is rewritten a logarithmic number of times. Only a suffix
 * is ever merged, which leaves the ordinals that tombstones point to as they are.
 */
final class Compaction {
  /** Everything is merged once one row in this many is dead. */
  private static final int ROWS_PER_DEAD_ROW = 4;

  private Compaction() {}

  static Table compact(Table table, boolean edges, int capacity, Job job) {
    List<Segment> segments = table.segments();
    if (segments.size() < 2) {
      return table;
    }
    int first = firstToMerge(table);
    if (first == segments.size() - 1) {
      return table;
    }
    int base = table.base(first);
    Table suffix = table.withSegments(segments.subList(first, segments.size()));
    BitSet tombstones = suffix.deleted();
    int[] live = Ints.of(liveRows(tombstones, base, table.ordinals()));
    int last = suffix.segments().size() - 1;
    if (first == 0
        && live.length == segments.get(last).rows()
        && live.length > 0
        && live[0] == table.base(last)) {
      // Every older row was replaced, so the last segment is the result but for its tombstones.
      return Rows.of(segments.get(last), table, edges)
          .appendTo(table.withSegments(List.of()), new BitSet());
    }
    Rows rows = live.length == 0 ? Rows.NONE : Rows.of(suffix, live, edges).sorted(capacity, job);
    return rows.appendTo(table.withSegments(segments.subList(0, first)), tombstones.get(0, base));
  }

  /** Counted from the base. */
  private static BitSet liveRows(BitSet tombstones, int base, int end) {
    BitSet live = tombstones.get(base, end);
    live.flip(0, end - base);
    return live;
  }

  private static int firstToMerge(Table table) {
    if ((long) (table.ordinals() - table.liveRows()) * ROWS_PER_DEAD_ROW >= table.ordinals()) {
      return 0;
    }
    List<Segment> segments = table.segments();
    int first = segments.size() - 1;
    long merged = weight(segments.get(first));
    while (first > 0 && weight(segments.get(first - 1)) <= 2 * merged) {
      merged += weight(segments.get(--first));
    }
    return first;
  }

  private static long weight(Segment segment) {
    return (long) segment.rows() + segment.tombstoneCount();
  }
}
