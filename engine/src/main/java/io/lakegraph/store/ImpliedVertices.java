package io.lakegraph.store;

import io.lakegraph.data.Vector;
import io.lakegraph.graph.Label;
import io.lakegraph.graph.table.Ints;
import io.lakegraph.graph.table.Segment;
import io.lakegraph.graph.table.Table;
import java.util.BitSet;
import java.util.List;

/** Keeps the vertices of implied labels equal to the ids that edges name. */
final class ImpliedVertices {
  private ImpliedVertices() {}

  /**
   * Follows a write's edge changes. With {@code recount}, every stored edge is looked at, as it
   * must be when some were removed. The vertices that appear are added to the set.
   */
  static void follow(Draft draft, List<EdgeChange> changes, boolean recount, BitSet appeared) {
    List<Label.Vertex> labels = draft.schema().vertices();
    for (int label = 0; label < labels.size(); label++) {
      if (labels.get(label).implied()) {
        String name = labels.get(label).name();
        Table rows = draft.vertexRows(label);
        BitSet named = recount ? namedByStored(draft, name) : namedByWritten(changes, name);
        BitSet gone = new BitSet();
        int[] numbers = rows.keys(Segment.VERTEX);
        for (int ordinal : rows.liveOrdinals(0, rows.ordinals())) {
          if (recount && !named.get(numbers[ordinal])) {
            gone.set(ordinal);
          }
          named.clear(numbers[ordinal]);
        }
        appeared.or(named);
        draft.setVertexRows(
            label, new Rows(Ints.of(named), null, new Vector[0]).appendTo(rows, gone));
      }
    }
  }

  private static BitSet namedByStored(Draft draft, String name) {
    BitSet named = new BitSet();
    List<Label.Edge> labels = draft.schema().edges();
    for (int label = 0; label < labels.size(); label++) {
      if (name.equalsIgnoreCase(labels.get(label).sourceLabel())) {
        draft.edges(label).markLiveKeys(Segment.VERTEX, named);
      }
      if (name.equalsIgnoreCase(labels.get(label).targetLabel())) {
        draft.edges(label).markLiveKeys(Segment.TARGET, named);
      }
    }
    return named;
  }

  private static BitSet namedByWritten(List<EdgeChange> changes, String name) {
    BitSet named = new BitSet();
    for (EdgeChange change : changes) {
      for (EdgeChange.Ends ends : change.written()) {
        if (name.equalsIgnoreCase(change.label().sourceLabel())) {
          Ints.mark(ends.sources(), named);
        }
        if (name.equalsIgnoreCase(change.label().targetLabel())) {
          Ints.mark(ends.targets(), named);
        }
      }
    }
    return named;
  }
}
