package io.lakegraph.connectors.hudi;

import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One state of a record: a row of a base file, of a log block or of a merge.
 *
 * @param columns laid out as {@link MergeRules#columns()}; null where a partial update or a delete
 *     says nothing
 */
@SuppressWarnings("ArrayRecordComponent") // Shared by all rows of a block, and never compared.
record RowVersion(@Nullable Vector[] columns, int row, State state) {
  enum State {
    LIVE,
    /** Deleted, unless another version has a greater ordering value. */
    DELETED,
    /** Deleted whatever came before, and brought back by whatever comes after. */
    DELETED_IN_ORDER
  }

  boolean isLive() {
    return state == State.LIVE;
  }

  @Nullable Object value(int column) {
    Vector vector = columns[column];
    return vector == null ? null : vector.get(row);
  }

  /** One column of some versions, with NULL where they say nothing. */
  static Vector column(List<RowVersion> versions, int column, Type type) {
    VectorBuilder builder = new VectorBuilder(type, versions.size());
    for (RowVersion version : versions) {
      Vector source = version.columns[column];
      if (source == null) {
        builder.addNull();
      } else {
        builder.addFrom(source, version.row);
      }
    }
    return builder.build();
  }
}
