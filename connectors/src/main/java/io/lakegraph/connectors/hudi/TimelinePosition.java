package io.lakegraph.connectors.hudi;

import io.lakegraph.connector.Fingerprint;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/**
 * A point in a table's history. Writers finish in any order, so it lists instants.
 *
 * @param shape stands for the schema and the rules of merging
 * @param pending the writes that were running
 */
record TimelinePosition(String shape, Set<String> completed, Set<String> pending) {
  static TimelinePosition of(Snapshot snapshot, TableSchema schema) {
    Set<String> completed = new TreeSet<>();
    snapshot.commits().forEach(commit -> completed.add(commit.time()));
    Set<String> pending = new TreeSet<>();
    for (HoodieInstant instant : snapshot.table().timeline().getInstants()) {
      if (!completed.contains(instant.requestedTime())) {
        pending.add(instant.requestedTime());
      }
    }
    return new TimelinePosition(shapeOf(snapshot.table(), schema), completed, pending);
  }

  private static String shapeOf(HudiTable table, TableSchema schema) {
    HoodieTableConfig config = table.config();
    return Fingerprint.of(
        Arrays.asList(
                schema.columns(),
                schema.orderingColumns(),
                config.getTableType(),
                config.getTableVersion(),
                config.populateMetaFields(),
                MergeRules.mode(config),
                config.getPayloadClass(),
                config.getPartialUpdateMode().orElse(null),
                new TreeMap<>(config.getTableMergeProperties()))
            .toString());
  }

  static TimelinePosition parse(String text) {
    String[] fields = text.split(";", -1);
    return new TimelinePosition(fields[0], instants(fields[1]), instants(fields[2]));
  }

  private static Set<String> instants(String list) {
    return new TreeSet<>(list.isEmpty() ? List.of() : List.of(list.split(" ")));
  }

  String text() {
    return shape + ";" + String.join(" ", completed) + ";" + String.join(" ", pending);
  }
}
