package io.lakegraph.exec.window;

import io.lakegraph.aggregate.Quantile;
import io.lakegraph.data.Batch;
import io.lakegraph.data.DoubleVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import io.lakegraph.exec.sort.RowSorter;
import io.lakegraph.exec.sort.SortColumn;
import io.lakegraph.flow.Job;
import java.util.List;

/**
 * Quantiles over frames in n log n time. A Fenwick tree counts which places in the values' order
 * are in the frame, and finds the k-th of them. No value is NULL.
 */
final class SlidingQuantile {
  private final int[] tree;

  private SlidingQuantile(int size) {
    tree = new int[size + 1];
  }

  static Vector over(Batch values, Frames frames, Quantile quantile, Job job) {
    double[] numbers = ((DoubleVector) values.column(0)).values();
    RowSorter sorted = RowSorter.sort(values, List.of(new SortColumn(0, false, true)), job, false);
    int[] places = new int[values.size()];
    for (int place = 0; place < places.length; place++) {
      places[sorted.rowAt(place)] = place;
    }
    SlidingQuantile inFrame = new SlidingQuantile(places.length);
    VectorBuilder result = new VectorBuilder(Type.DOUBLE, frames.count());
    int start = 0;
    int end = 0;
    for (int frame = 0; frame < frames.count(); frame++) {
      job.checkCancelled();
      while (end < frames.ends()[frame]) {
        inFrame.change(places[end++], 1);
      }
      while (start < frames.starts()[frame]) {
        inFrame.change(places[start++], -1);
      }
      if (start == end) {
        result.addNull();
      } else {
        result.addDouble(quantile.among(end - start, k -> numbers[sorted.rowAt(inFrame.place(k))]));
      }
    }
    return result.build();
  }

  private void change(int place, int by) {
    for (int node = place + 1; node > 0 && node < tree.length; node += node & -node) {
      tree[node] += by;
    }
  }

  /** The place in the frame that has this many others of the frame before it. */
  private int place(int before) {
    int place = 0;
    int remaining = before;
    for (int step = Integer.highestOneBit(tree.length); step > 0; step >>= 1) {
      if (place + step < tree.length && tree[place + step] <= remaining) {
        place += step;
        remaining -= tree[place];
      }
    }
    return place;
  }
}
