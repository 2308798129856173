package io.lakegraph.match.path;

import io.lakegraph.data.GraphPath;
import java.util.AbstractList;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A path that never changes: an earlier one plus an edge and a vertex. */
final class Walk {
  private final @Nullable Walk before;
  private final long edge;
  private final int vertex;
  private final int length;

  Walk(@Nullable Walk before, long edge, int vertex) {
    this.before = before;
    this.edge = edge;
    this.vertex = vertex;
    length = before == null ? 0 : before.length + 1;
  }

  GraphPath toPath(double cost, boolean reversed) {
    return new GraphPath(new Elements(true, reversed), new Elements(false, reversed), cost);
  }

  /** The vertices or the edges. Many queries ask only how many there are, so they are read late. */
  private final class Elements extends AbstractList<Long> implements RandomAccess {
    private final boolean vertices;
    private final boolean reversed;
    private volatile long @Nullable [] lastToFirst;

    Elements(boolean vertices, boolean reversed) {
      this.vertices = vertices;
      this.reversed = reversed;
    }

    @Override
    public int size() {
      return vertices ? length + 1 : length;
    }

    @Override
    public Long get(int index) {
      long[] values = lastToFirst;
      if (values == null) {
        values = new long[size()];
        int count = 0;
        for (Walk at = Walk.this; at != null && count < values.length; at = at.before) {
          values[count++] = vertices ? at.vertex : at.edge;
        }
        lastToFirst = values;
      }
      return values[reversed ? index : values.length - 1 - index];
    }
  }
}
