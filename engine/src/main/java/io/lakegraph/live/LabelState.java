package io.lakegraph.live;

import io.lakegraph.store.format.ByteReader;
import io.lakegraph.store.format.ByteWriter;
import java.util.List;

/**
 * Where one label stands in its source.
 *
 * @param position empty if the source has no parts; the label is then one group
 */
record LabelState(
    String label, Origin origin, String position, String instant, List<PartGroup> groups) {

  long nullKeys() {
    long rows = 0;
    for (PartGroup group : groups) {
      rows += group.nullKeys();
    }
    return rows;
  }

  long duplicates() {
    long rows = 0;
    for (PartGroup group : groups) {
      rows += group.duplicates();
    }
    return rows;
  }

  void write(ByteWriter out) {
    out.writeText(label);
    origin.write(out);
    out.writeText(position);
    out.writeText(instant);
    Lists.write(groups, out, group -> group.write(out));
  }

  static LabelState read(ByteReader in) {
    return new LabelState(
        in.readText(),
        Origin.read(in),
        in.readText(),
        in.readText(),
        Lists.read(in, () -> PartGroup.read(in)));
  }
}
