package io.lakegraph.algorithm;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Type;
import io.lakegraph.data.VectorBuilder;

/** Gathers rows of two vertices and a number. */
final class PairRows {
  private VectorBuilder firsts = new VectorBuilder(Type.BIGINT, 0);
  private VectorBuilder seconds = new VectorBuilder(Type.BIGINT, 0);
  private VectorBuilder values = new VectorBuilder(Type.DOUBLE, 0);

  void add(int first, int second, double value) {
    firsts.addLong(first);
    seconds.addLong(second);
    values.addDouble(value);
  }

  int size() {
    return values.size();
  }

  /** The rows added since the last call. */
  Batch take() {
    Batch rows = new Batch(size(), firsts.build(), seconds.build(), values.build());
    firsts = new VectorBuilder(Type.BIGINT, 0);
    seconds = new VectorBuilder(Type.BIGINT, 0);
    values = new VectorBuilder(Type.DOUBLE, 0);
    return rows;
  }
}
