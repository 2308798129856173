package io.lakegraph.live;

import io.lakegraph.bind.Environment;
import io.lakegraph.catalog.Catalog;
import io.lakegraph.catalog.Definition;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.graph.table.Segment;
import io.lakegraph.store.format.ByteReader;
import io.lakegraph.store.format.ByteWriter;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One state of a live graph: its rows, and where each label stands in its source. */
final class LiveVersion {
  private static final int FORMAT = 1;
  private static final int ROWS_PER_ROW_LEFT_BEHIND = 16;

  private final GraphSnapshot stored;
  private final GraphSnapshot shown;
  private final List<LabelState> labels;
  private long checkedMillis;

  /** What was derived for the unchanged labels of an earlier version carries over. */
  LiveVersion(
      GraphSnapshot stored,
      List<LabelState> labels,
      long checkedMillis,
      @Nullable LiveVersion earlier) {
    this.stored = stored;
    this.labels = labels;
    this.checkedMillis = checkedMillis;
    this.shown =
        earlier != null && earlier.stored.schema().equals(stored.schema())
            ? earlier.shown.with(stored.vertices(), stored.edgeTables())
            : HiddenColumns.hide(stored);
  }

  /** Null if the entry is of another format, so that the graph must be built again. */
  static @Nullable LiveVersion read(
      GraphSnapshot stored, String entry, @Nullable LiveVersion earlier) {
    ByteReader in = new ByteReader(Base64.getDecoder().decode(entry), 0);
    if (in.readCount() != FORMAT) {
      return null;
    }
    in.readSigned();
    long checkedMillis = in.readUnsigned();
    return new LiveVersion(
        stored, Lists.read(in, () -> LabelState.read(in)), checkedMillis, earlier);
  }

  /** The text to commit with the rows. No two commits have the same. */
  String newEntry() {
    ByteWriter out = new ByteWriter();
    out.writeUnsigned(FORMAT);
    out.writeSigned(ThreadLocalRandom.current().nextLong());
    out.writeUnsigned(checkedMillis);
    Lists.write(labels, out, label -> label.write(out));
    return Base64.getEncoder().encodeToString(out.toArray());
  }

  /** The graph with its hidden columns. */
  GraphSnapshot stored() {
    return stored;
  }

  /** The graph as queries see it. */
  GraphSnapshot shown() {
    return shown;
  }

  @Nullable LabelState label(String name) {
    for (LabelState label : labels) {
      if (label.label().equalsIgnoreCase(name)) {
        return label;
      }
    }
    return null;
  }

  /** Whether the labels have all rows of their tables, and can be known to. */
  boolean holdsExactly(Set<String> names) {
    for (String name : names) {
      LabelState label = label(name);
      if (label == null || label.nullKeys() > 0 || label.duplicates() > 0) {
        return false;
      }
    }
    return isVersioned();
  }

  /** Whether an earlier graph has so many rows in blocks of its own that they are worth freeing. */
  boolean dropsMuchOf(GraphSnapshot earlier) {
    Set<Segment> kept = segments(stored);
    long all = 0;
    long dropped = 0;
    for (Segment segment : segments(earlier)) {
      all += segment.rows();
      dropped += kept.contains(segment) ? 0 : segment.rows();
    }
    return dropped * ROWS_PER_ROW_LEFT_BEHIND > all;
  }

  private static Set<Segment> segments(GraphSnapshot graph) {
    Set<Segment> segments = new HashSet<>();
    graph.edgeTables().forEach(table -> segments.addAll(table.segments()));
    graph.vertices().spaces().forEach(space -> segments.addAll(space.rows().segments()));
    return segments;
  }

  boolean isVersioned() {
    return labels.stream().allMatch(label -> label.origin().isVersioned());
  }

  boolean hasCurrentDefinitions(Catalog catalog, Definition.DerivedGraph graph) {
    for (LabelState label : labels) {
      if (!label.origin().hasCurrentDefinitions(catalog, graph)) {
        return false;
      }
    }
    return true;
  }

  /** Whether no table has changed. If so, the graph is known to be current as of now. */
  boolean check(Environment environment) {
    for (LabelState label : labels) {
      if (!label.origin().hasCurrentTables(environment)) {
        return false;
      }
    }
    checkedMillis = environment.startMillis();
    return true;
  }

  /** A clock that was set back leaves the age unknown. */
  boolean wasCheckedWithin(long millis, Environment environment) {
    long age = environment.startMillis() - checkedMillis;
    return age >= 0 && age < millis;
  }
}
