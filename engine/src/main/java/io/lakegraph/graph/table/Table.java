package io.lakegraph.graph.table;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.DoubleVector;
import io.lakegraph.data.Field;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows kept as a list of segments, oldest first. A row's ordinal is its position in all of them,
 * deleted rows included. A table never changes; a write makes a new one that shares its segments.
 */
public final class Table {
  private final List<Column> columns;
  private final int nextColumnId;
  private final List<Segment> segments;
  private final int[] bases;
  private final int liveRows;
  private final Lazy<BitSet> deleted = new Lazy<>(this::collectTombstones);

  public Table(List<Column> columns, int nextColumnId, List<Segment> segments) {
    this.columns = List.copyOf(columns);
    this.nextColumnId = nextColumnId;
    this.segments = List.copyOf(segments);
    this.bases = new int[segments.size() + 1];
    int tombstones = 0;
    for (int i = 0; i < segments.size(); i++) {
      bases[i + 1] = checkedSize((long) bases[i] + segments.get(i).rows());
      tombstones += segments.get(i).tombstoneCount();
    }
    this.liveRows = ordinals() - tombstones;
  }

  public static Table empty(List<Field> fields) {
    return new Table(List.of(), Segment.FIRST_COLUMN_ID, List.of()).withFields(fields);
  }

  /** A count of rows or vertices as an array's length. */
  public static int checkedSize(long count) {
    if (count > Integer.MAX_VALUE - 16) {
      throw new LakegraphException(
          ErrorCode.LIMIT_EXCEEDED,
          "a graph holds fewer than 2^31 vertices, and fewer than 2^31 edges of one label");
    }
    return (int) count;
  }

  /** The same rows with other columns. One that is new by its name is NULL in all of them. */
  public Table withFields(List<Field> fields) {
    List<Column> changed = new ArrayList<>();
    int nextId = nextColumnId;
    for (Field field : fields) {
      Column known = find(field.name());
      changed.add(new Column(known != null ? known.id() : nextId++, field.name(), field.type()));
    }
    return new Table(changed, nextId, segments);
  }

  public Table withSegments(List<Segment> others) {
    return new Table(columns, nextColumnId, others);
  }

  public List<Column> columns() {
    return columns;
  }

  public Column column(String name) {
    return requireNonNull(find(name));
  }

  private @Nullable Column find(String name) {
    for (Column column : columns) {
      if (column.name().equalsIgnoreCase(name)) {
        return column;
      }
    }
    return null;
  }

  public int nextColumnId() {
    return nextColumnId;
  }

  public List<Segment> segments() {
    return segments;
  }

  /** The ordinal of a segment's first row. */
  public int base(int segment) {
    return bases[segment];
  }

  /** One more than the greatest ordinal. */
  public int ordinals() {
    return bases[segments.size()];
  }

  public int liveRows() {
    return liveRows;
  }

  /** Do not change the set. */
  public BitSet deleted() {
    return deleted.get();
  }

  private BitSet collectTombstones() {
    BitSet ordinals = new BitSet();
    for (Segment segment : segments) {
      for (int ordinal : segment.ints(Segment.TOMBSTONES)) {
        ordinals.set(ordinal);
      }
    }
    return ordinals;
  }

  /** The ordinals in a range that are not deleted. */
  public int[] liveOrdinals(int from, int to) {
    BitSet gone = deleted();
    int[] live = new int[to - from];
    int count = 0;
    for (int ordinal = from; ordinal < to; ordinal++) {
      if (!gone.get(ordinal)) {
        live[count++] = ordinal;
      }
    }
    return count == live.length ? live : Arrays.copyOf(live, count);
  }

  /** One of the keys, by ordinal. Do not change the array. */
  public int[] keys(int part) {
    if (segments.size() == 1) {
      return segments.get(0).ints(part);
    }
    int[] all = new int[ordinals()];
    for (int i = 0; i < segments.size(); i++) {
      System.arraycopy(segments.get(i).ints(part), 0, all, bases[i], segments.get(i).rows());
    }
    return all;
  }

  /** Adds one of the keys of every live row to a set. */
  public void markLiveKeys(int part, BitSet set) {
    int[] keys = keys(part);
    BitSet gone = deleted();
    for (int ordinal = 0; ordinal < keys.length; ordinal++) {
      if (!gone.get(ordinal)) {
        set.set(keys[ordinal]);
      }
    }
  }

  /** A whole column, by ordinal. */
  public Vector values(Column column) {
    List<Vector> pieces = new ArrayList<>();
    for (Segment segment : segments) {
      Vector values = segment.values(column);
      if (segment.rows() > 0) {
        pieces.add(values != null ? values : Vector.constant(column.type(), null, segment.rows()));
      }
    }
    return Vector.concat(column.type(), pieces);
  }

  /** A column's values at some ordinals; a negative one gives NULL. */
  public Vector gather(Column column, int[] ordinals, int count) {
    int least = Integer.MAX_VALUE;
    int greatest = -1;
    for (int i = 0; i < count; i++) {
      least = Math.min(least, ordinals[i]);
      greatest = Math.max(greatest, ordinals[i]);
    }
    if (greatest >= 0 && greatest >= bases[1]) {
      Vector patched = least >= 0 && least < bases[1] ? patch(column, ordinals, count) : null;
      return patched != null ? patched : gatherAcrossSegments(column, ordinals, count);
    }
    Vector values = greatest < 0 ? null : segments.get(0).values(column);
    if (values == null) {
      return Vector.constant(column.type(), null, count);
    }
    return least < 0 ? values.gatherOrNull(ordinals, count) : values.gather(ordinals, count);
  }

  /**
   * Most rows are in the oldest segment, so numbers are gathered from it in one tight loop and the
   * others put right afterwards. Null for other layouts.
   */
  private @Nullable Vector patch(Column column, int[] ordinals, int count) {
    Vector oldest = segments.get(0).values(column);
    if (!(oldest instanceof LongVector || oldest instanceof DoubleVector)) {
      return null;
    }
    int last = bases[1] - 1;
    int[] rows = new int[count];
    for (int i = 0; i < count; i++) {
      rows[i] = Math.min(ordinals[i], last);
    }
    Vector result = oldest.gather(rows, count);
    int[] positions = new int[count];
    int others = 0;
    for (int i = 0; i < count; i++) {
      positions[others] = i;
      rows[others] = ordinals[i];
      others += (last - ordinals[i]) >>> 31;
    }
    Vector newer = gatherAcrossSegments(column, rows, others);
    boolean[] nulls =
        result.nulls() == null && newer.nulls() != null ? new boolean[count] : result.nulls();
    for (int i = 0; i < others; i++) {
      if (result instanceof LongVector longs) {
        longs.values()[positions[i]] = ((LongVector) newer).values()[i];
      } else {
        ((DoubleVector) result).values()[positions[i]] = ((DoubleVector) newer).values()[i];
      }
      if (nulls != null) {
        nulls[positions[i]] = newer.isNull(i);
      }
    }
    return result.with(column.type(), nulls);
  }

  private Vector gatherAcrossSegments(Column column, int[] ordinals, int count) {
    VectorBuilder gathered = new VectorBuilder(column.type(), count);
    @Nullable Vector[] loaded = new Vector[segments.size()];
    for (int i = 0; i < count; i++) {
      int segment = segmentOf(ordinals[i]);
      if (ordinals[i] >= 0 && loaded[segment] == null) {
        loaded[segment] = segments.get(segment).values(column);
      }
      Vector values = ordinals[i] < 0 ? null : loaded[segment];
      if (values == null) {
        gathered.addNull();
      } else {
        gathered.addFrom(values, ordinals[i] - bases[segment]);
      }
    }
    return gathered.build();
  }

  private int segmentOf(int ordinal) {
    int segment = 0;
    while (ordinal >= bases[segment + 1]) {
      segment++;
    }
    return segment;
  }
}
