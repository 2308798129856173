package io.lakegraph.connectors.hudi;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Vector;
import io.lakegraph.flow.BatchConsumer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Applies log changes to the batches of one split. The changed rows follow the others. */
final class MergedRows implements BatchConsumer {
  private final MergeRules rules;
  private final LogChanges.Placed changes;
  private final int[] wanted;
  private final BatchConsumer out;
  private final List<RowVersion> changed = new ArrayList<>();
  private long nextRow;
  private int nextChange;

  MergedRows(
      MergeRules rules,
      LogChanges.Placed changes,
      long firstRow,
      int wantedColumns,
      BatchConsumer out) {
    this.rules = rules;
    this.changes = changes;
    this.wanted = IntStream.range(0, wantedColumns).toArray();
    this.out = out;
    this.nextRow = firstRow;
    this.nextChange = changes.firstFrom(firstRow);
  }

  /** Takes base rows with the columns of the merge. */
  @Override
  public boolean accept(Batch base) {
    long firstRow = nextRow;
    nextRow += base.size();
    long[] positions = changes.positions();
    if (nextChange == positions.length || positions[nextChange] >= nextRow) {
      return out.accept(base.select(wanted));
    }
    Vector[] columns = new Vector[base.columnCount()];
    Arrays.setAll(columns, base::column);
    int[] kept = new int[base.size()];
    int count = 0;
    int row = 0;
    for (; nextChange < positions.length && positions[nextChange] < nextRow; nextChange++) {
      int changedRow = (int) (positions[nextChange] - firstRow);
      while (row < changedRow) {
        kept[count++] = row++;
      }
      RowVersion stored = new RowVersion(columns, row++, RowVersion.State.LIVE);
      changed.add(rules.merge(stored, changes.versions().get(nextChange)));
    }
    while (row < base.size()) {
      kept[count++] = row++;
    }
    if (count > 0 && !out.accept(base.select(wanted).gather(kept, count))) {
      return false;
    }
    // A changed row may keep its base batch in memory.
    return changed.size() < base.size() || flush();
  }

  /** Gives the rows that were held back, and returns false if the consumer wants no more. */
  boolean flush() {
    boolean more = emit(changed);
    changed.clear();
    return more;
  }

  /** Gives the records that are in the logs alone. */
  boolean emitRest(int batchRows) {
    List<RowVersion> versions = changes.versions();
    for (; nextChange < versions.size(); nextChange += batchRows) {
      if (!emit(versions.subList(nextChange, Math.min(versions.size(), nextChange + batchRows)))) {
        return false;
      }
    }
    return true;
  }

  private boolean emit(List<RowVersion> versions) {
    List<RowVersion> live = new ArrayList<>(versions.size());
    for (RowVersion version : versions) {
      if (version.isLive()) {
        live.add(version);
      }
    }
    Vector[] columns = new Vector[wanted.length];
    for (int column = 0; column < columns.length; column++) {
      columns[column] = RowVersion.column(live, column, rules.types().get(column));
    }
    return live.isEmpty() || out.accept(new Batch(live.size(), columns));
  }
}
