package io.lakegraph.exec.window;

import io.lakegraph.data.RowSelection;

/** Ranges of rows, each from its start up to its end. Neither the starts nor the ends ever fall. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed once made.
record Frames(int[] starts, int[] ends) {
  int count() {
    return starts.length;
  }

  long totalRows() {
    long total = 0;
    for (int frame = 0; frame < count(); frame++) {
      total += ends[frame] - starts[frame];
    }
    return total;
  }

  /** The same frames in terms of the selected rows alone, out of {@code size}. */
  Frames over(RowSelection rows, int size) {
    if (rows.count() == size) {
      return this;
    }
    int[] before = new int[size + 1];
    for (int i = 0; i < rows.count(); i++) {
      before[rows.row(i) + 1] = 1;
    }
    for (int row = 0; row < size; row++) {
      before[row + 1] += before[row];
    }
    Frames mapped = new Frames(new int[count()], new int[count()]);
    for (int frame = 0; frame < count(); frame++) {
      mapped.starts[frame] = before[starts[frame]];
      mapped.ends[frame] = before[ends[frame]];
    }
    return mapped;
  }

  /** Runs of equal frames. */
  Segments runs() {
    boolean[] begins = new boolean[count()];
    for (int frame = 1; frame < begins.length; frame++) {
      begins[frame] = starts[frame] != starts[frame - 1] || ends[frame] != ends[frame - 1];
    }
    return Segments.of(begins);
  }

  /** The first frame of each run. */
  Frames firstOf(Segments runs) {
    RowSelection firsts = RowSelection.of(runs.starts(), runs.starts().length - 1, count());
    return new Frames(firsts.of(starts), firsts.of(ends));
  }
}
