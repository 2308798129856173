package io.lakegraph.connectors.hudi;

import io.lakegraph.data.BytesVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.ValueOrder;
import io.lakegraph.data.Vector;
import java.util.ArrayList;
import java.util.List;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.PartialUpdateMode;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of two versions of a record, as Hudi's file group reader does. */
final class MergeRules {
  private final List<String> columns;
  private final List<Type> types = new ArrayList<>();
  private final int[] ordering;
  private final @Nullable PayloadMerger payload;
  private final boolean nullsAreUnchanged;
  private final @Nullable String unchangedMarker;

  MergeRules(HudiTable table, TableSchema schema, List<String> wanted) {
    HoodieTableConfig config = table.config();
    RecordMergeMode mode = mode(config);
    columns = new ArrayList<>(wanted);
    ordering = orderedBy(config, schema).stream().mapToInt(this::include).toArray();
    if (mode == RecordMergeMode.CUSTOM) {
      schema.columns().forEach(column -> include(column.name()));
      requirePayloadStrategy(config);
    }
    columns.forEach(column -> types.add(schema.require(column).type()));
    payload = mode == RecordMergeMode.CUSTOM ? new PayloadMerger(table, schema, columns) : null;
    PartialUpdateMode partial = config.getPartialUpdateMode().orElse(null);
    nullsAreUnchanged = partial == PartialUpdateMode.IGNORE_DEFAULTS;
    unchangedMarker =
        partial == PartialUpdateMode.FILL_UNAVAILABLE
            ? config
                .getTableMergeProperties()
                .get(HoodieTableConfig.PARTIAL_UPDATE_UNAVAILABLE_VALUE)
            : null;
  }

  /** The columns that rank the versions of a record; none if the later commit always wins. */
  static List<String> orderedBy(HoodieTableConfig config, TableSchema schema) {
    return mode(config) == RecordMergeMode.COMMIT_TIME_ORDERING
        ? List.of()
        : schema.orderingColumns();
  }

  static RecordMergeMode mode(HoodieTableConfig config) {
    RecordMergeMode declared = config.getRecordMergeMode();
    if (declared != null && config.getTableVersion().versionCode() >= 8) {
      return declared;
    }
    return HoodieTableConfig.inferMergingConfigsForPreV9Table(
            declared,
            config.getPayloadClass(),
            config.getRecordMergeStrategyId(),
            config.getOrderingFieldsStr().orElse(null),
            config.getTableVersion())
        .getLeft();
  }

  private static void requirePayloadStrategy(HoodieTableConfig config) {
    String strategy = config.getRecordMergeStrategyId();
    if (strategy != null
        && !strategy.equals(HoodieRecordMerger.PAYLOAD_BASED_MERGE_STRATEGY_UUID)
        && !strategy.equals(HoodieRecordMerger.EVENT_TIME_BASED_MERGE_STRATEGY_UUID)) {
      throw HudiTable.unsupported("the custom record merger with the strategy id " + strategy);
    }
  }

  private int include(String column) {
    if (!columns.contains(column)) {
      columns.add(column);
    }
    return columns.indexOf(column);
  }

  /** The wanted columns, then the others that merging reads. */
  List<String> columns() {
    return columns;
  }

  List<Type> types() {
    return types;
  }

  /** The positions of the ordering columns; none if the later commit always wins. */
  int[] ordering() {
    return ordering;
  }

  RowVersion merge(RowVersion older, RowVersion newer) {
    if (older.state() == RowVersion.State.DELETED_IN_ORDER) {
      return newer.isLive() ? newer : older;
    }
    if (newer.state() == RowVersion.State.DELETED_IN_ORDER) {
      return newer;
    }
    if (payload != null && older.isLive() && newer.isLive()) {
      return payload.merge(older, withGapsFilled(newer, older), ordering);
    }
    return compareOrdering(newer, older) >= 0
        ? withGapsFilled(newer, older)
        : withGapsFilled(older, newer);
  }

  private int compareOrdering(RowVersion left, RowVersion right) {
    for (int column : ordering) {
      int order = ValueOrder.compare(left.value(column), right.value(column));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private RowVersion withGapsFilled(RowVersion winner, RowVersion loser) {
    boolean anyGap = false;
    for (int column = 0; column < types.size(); column++) {
      anyGap |= isGap(winner, column);
    }
    if (!anyGap || !winner.isLive() || !loser.isLive()) {
      return winner;
    }
    @Nullable Vector[] filled = new Vector[types.size()];
    for (int column = 0; column < filled.length; column++) {
      RowVersion source = isGap(winner, column) ? loser : winner;
      Vector vector = source.columns()[column];
      filled[column] = vector == null ? null : vector.slice(source.row(), 1);
    }
    return new RowVersion(filled, 0, RowVersion.State.LIVE);
  }

  private boolean isGap(RowVersion version, int column) {
    Vector vector = version.columns()[column];
    if (vector == null || vector.isNull(version.row())) {
      return vector == null || nullsAreUnchanged;
    }
    return unchangedMarker != null
        && vector instanceof BytesVector text
        && text.text(version.row()).equals(unchangedMarker);
  }
}
