package io.lakegraph.connectors.hudi;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Type;
import io.lakegraph.data.ValueOrder;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import io.lakegraph.exec.hash.Hashes;
import io.lakegraph.exec.hash.KeyTable;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Pairs old rows with new ones by key. Equal rows cancel, what is left of a key on both sides is an
 * update, and the rest are deletes and inserts. A key may have any number of rows.
 */
final class RowDifference {
  private static final int NONE = -1;

  private final List<Type> types;
  private final int[] valueColumns;
  private final int share;
  private final int shares;
  private final Receiver out;
  private final KeyTable keys;
  private final VectorBuilder[] oldColumns;

  /** For each key its first old row that is still unpaired, and for each such row the next. */
  private final IntArrayList firstOld = new IntArrayList();

  private final IntArrayList nextOld = new IntArrayList();
  private final List<Batch> differing = new ArrayList<>();
  private final IntArrayList differingKeys = new IntArrayList();

  /** Takes rows of one type of change, and returns false if it wants no more. */
  interface Receiver {
    boolean accept(String changeType, Batch rows);
  }

  /** Rows have {@code width} values and then their key. Only one share of the keys is looked at. */
  RowDifference(List<Type> types, int width, int share, int shares, Receiver out) {
    this.types = types.subList(0, width);
    this.valueColumns = IntStream.range(0, width).toArray();
    this.share = share;
    this.shares = shares;
    this.out = out;
    this.keys = KeyTable.of(types.subList(width, types.size()));
    this.oldColumns =
        this.types.stream().map(type -> new VectorBuilder(type, 0)).toArray(VectorBuilder[]::new);
  }

  /** All old rows come before the first new one. */
  boolean addOld(Batch all) {
    Batch rows = ownShare(all);
    int[] numbers = new int[rows.size()];
    keys.add(keyColumns(rows), numbers.length, numbers);
    for (int number : numbers) {
      if (number == firstOld.size()) {
        firstOld.add(NONE);
      }
      nextOld.add(firstOld.set(number, nextOld.size()));
    }
    for (int column : valueColumns) {
      oldColumns[column].addAll(rows.column(column));
    }
    return true;
  }

  boolean addNew(Batch all) {
    Batch rows = ownShare(all);
    Batch old = oldRows();
    int[] numbers = new int[rows.size()];
    keys.find(keyColumns(rows), numbers.length, numbers);
    IntArrayList inserted = new IntArrayList();
    IntArrayList changed = new IntArrayList();
    for (int row = 0; row < numbers.length; row++) {
      if (numbers[row] == KeyTable.ABSENT) {
        inserted.add(row);
      } else if (!cancel(old, numbers[row], rows, row)) {
        changed.add(row);
        differingKeys.add(numbers[row]);
      }
    }
    if (!changed.isEmpty()) {
      differing.add(pick(rows, changed));
    }
    return out.accept("insert", pick(rows, inserted));
  }

  boolean finish() {
    IntArrayList updatedOld = new IntArrayList();
    IntArrayList updatedNew = new IntArrayList();
    IntArrayList inserted = new IntArrayList();
    for (int row = 0; row < differingKeys.size(); row++) {
      int key = differingKeys.getInt(row);
      int old = firstOld.getInt(key);
      if (old == NONE) {
        inserted.add(row);
      } else {
        firstOld.set(key, nextOld.getInt(old));
        updatedOld.add(old);
        updatedNew.add(row);
      }
    }
    IntArrayList deleted = new IntArrayList();
    for (int key = 0; key < firstOld.size(); key++) {
      for (int old = firstOld.getInt(key); old != NONE; old = nextOld.getInt(old)) {
        deleted.add(old);
      }
    }
    Batch current = Batch.concat(types, differing);
    return out.accept("delete", pick(oldRows(), deleted))
        && out.accept("update_before", pick(oldRows(), updatedOld))
        && out.accept("update_after", pick(current, updatedNew))
        && out.accept("insert", pick(current, inserted));
  }

  /** Unlinks an old row of the key that equals the new one, if there is one. */
  private boolean cancel(Batch old, int key, Batch rows, int row) {
    int previous = NONE;
    for (int candidate = firstOld.getInt(key);
        candidate != NONE;
        candidate = nextOld.getInt(candidate)) {
      if (areEqual(old, candidate, rows, row)) {
        if (previous == NONE) {
          firstOld.set(key, nextOld.getInt(candidate));
        } else {
          nextOld.set(previous, nextOld.getInt(candidate));
        }
        return true;
      }
      previous = candidate;
    }
    return false;
  }

  private boolean areEqual(Batch left, int leftRow, Batch right, int rightRow) {
    for (int column : valueColumns) {
      if (ValueOrder.compare(left.column(column).get(leftRow), right.column(column).get(rightRow))
          != 0) {
        return false;
      }
    }
    return true;
  }

  private Batch oldRows() {
    return new Batch(
        nextOld.size(), Arrays.stream(oldColumns).map(VectorBuilder::build).toArray(Vector[]::new));
  }

  private Batch pick(Batch rows, IntArrayList picked) {
    return rows.select(valueColumns).gather(picked.elements(), picked.size());
  }

  private Vector[] keyColumns(Batch rows) {
    return IntStream.range(valueColumns.length, rows.columnCount())
        .mapToObj(rows::column)
        .toArray(Vector[]::new);
  }

  private Batch ownShare(Batch rows) {
    if (shares == 1) {
      return rows;
    }
    long[] hashes = Hashes.of(keyColumns(rows), rows.size(), shares);
    IntArrayList own = new IntArrayList();
    for (int row = 0; row < rows.size(); row++) {
      if (Math.floorMod(hashes[row] >>> 8, shares) == share) {
        own.add(row);
      }
    }
    return rows.gather(own.elements(), own.size());
  }
}
