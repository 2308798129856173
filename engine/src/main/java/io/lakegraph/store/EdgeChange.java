package io.lakegraph.store;

import io.lakegraph.data.Vector;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.graph.Label;
import io.lakegraph.graph.table.Column;
import io.lakegraph.graph.table.IdIndex;
import io.lakegraph.graph.table.Ints;
import io.lakegraph.graph.table.Segment;
import io.lakegraph.graph.table.Table;
import io.lakegraph.graph.table.Vertices;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Writes the edges of one label. */
final class EdgeChange extends LabelChange {
  private final Label.Edge label;
  private final EdgeConflict conflict;
  private final List<Ends> written = new ArrayList<>();

  /** The ends of some edges. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Ends(int[] sources, int[] targets) {}

  EdgeChange(GraphSnapshot graph, Label.Edge label, EdgeConflict conflict) {
    super(graph, label);
    this.label = label;
    this.conflict = conflict;
  }

  Label.Edge label() {
    return label;
  }

  /** The inserted and updated edges, with those that were stored already. */
  List<Ends> written() {
    return written;
  }

  /** Whether a stored edge was removed, so that a vertex may have lost its last mention. */
  boolean removedAny() {
    return tally.deleted > 0 || tally.replaced > 0 || tally.updated > 0;
  }

  @Override
  Table table(Draft draft) {
    return draft.edges(number);
  }

  @Override
  void setTable(Draft draft, Table table) {
    draft.setEdges(number, table);
  }

  @Override
  int ordinalOf(long reference) {
    return GraphSnapshot.edgeLabel(reference) == number ? GraphSnapshot.edgeOrdinal(reference) : -1;
  }

  @Override
  void update(Draft draft, Feed feed, int[] kept, int[] ordinals) {
    Table table = table(draft);
    Rows rows = take(draft, feed).keep(kept, draft.job());
    if (label.idColumn() != Label.NO_COLUMN) {
      requireSameIds(table.gather(idColumn(table), ordinals, ordinals.length), ids(table, rows));
    }
    BitSet replaced = new BitSet();
    Ints.mark(ordinals, replaced);
    setTable(draft, sorted(rows, draft).appendTo(table, replaced));
  }

  @Override
  void insert(Draft draft, Feed feed) {
    BitSet replaced = new BitSet();
    Rows rows;
    if (label.idColumn() != Label.NO_COLUMN) {
      rows = sorted(replaceById(draft, feed, replaced), draft);
      tally.replaced = replaced.cardinality();
    } else {
      rows = sorted(take(draft, feed), draft);
      if (conflict != EdgeConflict.APPEND && table(draft).liveRows() > 0) {
        resolveStoredEnds(draft);
        rows = new EdgeConflicts(draft, this, conflict, rows, replaced).rowsToStore();
      }
    }
    tally.added = rows.size() - tally.replaced;
    setTable(draft, rows.appendTo(table(draft), replaced));
  }

  private Rows sorted(Rows rows, Draft draft) {
    Rows sorted = rows.sorted(draft.capacity(), draft.job());
    written.add(new Ends(sorted.keys(), sorted.edgeTargets()));
    return sorted;
  }

  private Rows take(Draft draft, Feed feed) {
    int[] sources = feed.takeEnds(0, draft);
    int[] targets = feed.takeEnds(1, draft);
    return new Rows(
        draft.vertices().resolve(sources, label.sourceLabel()),
        draft.vertices().resolve(targets, label.targetLabel()),
        feed.takeColumns(table(draft), draft.job()));
  }

  private Column idColumn(Table table) {
    return table.column(label.columns().get(label.idColumn()).name());
  }

  private Vector ids(Table table, Rows rows) {
    return rows.columns()[table.columns().indexOf(idColumn(table))];
  }

  private Rows replaceById(Draft draft, Feed feed, BitSet replaced) {
    Table table = table(draft);
    Rows all = take(draft, feed);
    int[] firstRows = new int[all.size()];
    IdIndex.of(ids(table, all), firstRows);
    Rows rows = all.keep(winners(feed, firstRows, firstRows.length, draft.job()), draft.job());
    for (int i = 0; i < table.segments().size(); i++) {
      Segment segment = table.segments().get(i);
      if (segment.rows() > 0) {
        for (int row : segment.index(idColumn(table)).find(ids(table, rows))) {
          if (row >= 0) {
            replaced.set(table.base(i) + row);
          }
        }
      }
    }
    replaced.andNot(table.deleted());
    return rows;
  }

  /**
   * An end with no label may be stored under a number that has since come to mean another. Edges
   * are compared by number, so the table is then rewritten with what its numbers mean now.
   */
  private void resolveStoredEnds(Draft draft) {
    boolean labelled = label.sourceLabel() != null && label.targetLabel() != null;
    Vertices vertices = draft.vertices();
    if (labelled || vertices.standIns() == null) {
      return;
    }
    Table table = table(draft);
    int[] storedSources = table.keys(Segment.VERTEX);
    int[] storedTargets = table.keys(Segment.TARGET);
    int[] sources = vertices.resolve(storedSources, label.sourceLabel());
    int[] targets = vertices.resolve(storedTargets, label.targetLabel());
    if (sources != storedSources || targets != storedTargets) {
      int[] live = table.liveOrdinals(0, table.ordinals());
      Rows rows =
          new Rows(
              Ints.gather(sources, live),
              Ints.gather(targets, live),
              Rows.of(table, live, true).columns());
      setTable(
          draft,
          rows.sorted(draft.capacity(), draft.job())
              .appendTo(table.withSegments(List.of()), new BitSet()));
    }
  }

  void countMissingEnds(Vertices vertices) {
    if (vertices.allPresent()) {
      return;
    }
    BitSet present = vertices.present();
    for (Ends ends : written) {
      int[] sources = vertices.resolve(ends.sources, label.sourceLabel());
      int[] targets = vertices.resolve(ends.targets, label.targetLabel());
      for (int i = 0; i < sources.length; i++) {
        tally.missingEnds += present.get(sources[i]) && present.get(targets[i]) ? 0 : 1;
      }
    }
  }
}
