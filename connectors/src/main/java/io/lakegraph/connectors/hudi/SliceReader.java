package io.lakegraph.connectors.hudi;

import static java.util.Objects.requireNonNull;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.connectors.hadoop.Location;
import io.lakegraph.connectors.parquet.ParquetFile;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Job;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Reads one file slice, in pieces that different threads may take. The first of them to arrive
 * reads the footer and the logs; all that have arrived share the search for the logs' keys.
 */
final class SliceReader {
  private final Scan scan;
  private final Slice slice;
  private final Job job;
  private final @Nullable BaseFile base;
  private final List<ParquetFile.Split> splits;
  private final Set<Integer> matchingGroups = new HashSet<>();
  private final @Nullable Merge merge;

  /** What a statement reads of a snapshot. The schema may be that of a later one. */
  record Scan(
      Snapshot snapshot,
      TableSchema schema,
      List<String> columns,
      List<ColumnFilter> filters,
      ScanCounts counts) {}

  SliceReader(Scan scan, Slice slice, Job job) {
    this.scan = scan;
    this.slice = slice;
    this.job = job;
    this.base = slice.base() == null ? null : BaseFile.open(scan.snapshot().table(), slice.base());
    this.splits = base == null ? List.of() : base.splits(List.of());
    if (base != null) {
      List<String> filtered = new ArrayList<>();
      for (ColumnFilter filter : scan.filters()) {
        filtered.add(filter.column());
      }
      for (ParquetFile.Split split :
          base.splits(projection(filtered).storedFilters(scan.filters()))) {
        matchingGroups.add(split.rowGroup());
      }
    }
    this.merge = slice.logs().isEmpty() ? null : new Merge();
  }

  private Projection projection(List<String> columns) {
    BaseFile stored = requireNonNull(base);
    Location file =
        scan.snapshot().table().storage().locate(requireNonNull(slice.base()).getStoragePath());
    return new Projection(
        scan.schema(),
        columns,
        new Projection.Origin(
            file,
            slice.partition(),
            slice.baseInstant(),
            stored.columns(),
            stored::isInMicroseconds));
  }

  /** Gives one of so many equal shares of the rows; false if the consumer wants no more. */
  boolean read(int piece, int pieces, BatchConsumer out) {
    LogChanges.Placed changes = merge == null ? null : merge.placedChanges();
    if (piece == 0) {
      count(changes);
    }
    for (ParquetFile.Split split :
        splits.subList(splits.size() * piece / pieces, splits.size() * (piece + 1) / pieces)) {
      boolean more;
      if (merge != null && changes != null && isChanged(split, changes)) {
        // Statistics describe the rows before the merge, so they cannot rule these out.
        MergedRows rows =
            new MergedRows(merge.rules, changes, split.firstRow(), scan.columns().size(), out);
        more = read(split, merge.rules.columns(), rows) && rows.flush();
      } else {
        more = !matchingGroups.contains(split.rowGroup()) || read(split, scan.columns(), out);
      }
      if (!more) {
        return false;
      }
    }
    if (merge == null || changes == null || piece < pieces - 1) {
      return true;
    }
    long baseRows = splits.stream().mapToLong(ParquetFile.Split::rowCount).sum();
    return new MergedRows(merge.rules, changes, baseRows, scan.columns().size(), out)
        .emitRest(job.batchRows());
  }

  private static boolean isChanged(ParquetFile.Split split, LogChanges.Placed changes) {
    return changes.firstFrom(split.firstRow())
        < changes.firstFrom(split.firstRow() + split.rowCount());
  }

  private void count(LogChanges.@Nullable Placed changes) {
    Set<Integer> all = new HashSet<>();
    Set<Integer> read = new HashSet<>(matchingGroups);
    for (ParquetFile.Split split : splits) {
      all.add(split.rowGroup());
      if (changes != null && isChanged(split, changes)) {
        read.add(split.rowGroup());
      }
    }
    scan.counts().addSlice(slice, read.size(), all.size());
  }

  private boolean read(ParquetFile.Split split, List<String> columns, BatchConsumer out) {
    Projection projection = projection(columns);
    return requireNonNull(base)
        .read(
            split,
            projection.storedColumns(),
            job.batchRows(),
            stored -> out.accept(projection.apply(stored)));
  }

  /** The state of a slice with logs. */
  private final class Merge {
    private final MergeRules rules;
    private final RecordKeys keys;
    private final LogChanges changes;
    private final AtomicInteger nextSearch = new AtomicInteger();
    private final List<CompletableFuture<Boolean>> searches = new ArrayList<>();
    private LogChanges.@Nullable Placed placed;

    Merge() {
      HudiTable table = scan.snapshot().table();
      rules =
          HudiTable.guarded(
              table.root(), () -> new MergeRules(table, scan.schema(), scan.columns()));
      keys = new RecordKeys(table, scan.schema());
      changes =
          new LogChanges(
              scan.snapshot(),
              slice,
              rules,
              new LogDecoder(table, scan.schema(), rules, keys),
              job);
      for (int i = 0; changes.needsBaseKeys() && i < splits.size(); i++) {
        searches.add(new CompletableFuture<>());
      }
    }

    LogChanges.Placed placedChanges() {
      for (int i = nextSearch.getAndIncrement();
          i < searches.size();
          i = nextSearch.getAndIncrement()) {
        boolean done = false;
        try {
          done = search(splits.get(i));
        } finally {
          searches.get(i).complete(done);
        }
      }
      if (!searches.stream().allMatch(CompletableFuture::join)) {
        // The thread whose search failed reports why.
        throw new LakegraphException(ErrorCode.CANCELLED, "the statement was cancelled");
      }
      synchronized (this) {
        if (placed == null) {
          placed = changes.place();
        }
        return placed;
      }
    }

    private boolean search(ParquetFile.Split split) {
      long[] nextRow = {split.firstRow()};
      return read(
          split,
          keys.columns(),
          batch -> {
            job.checkCancelled();
            changes.locate(keys.of(batch, 0), nextRow[0]);
            nextRow[0] += batch.size();
            return true;
          });
    }
  }
}
