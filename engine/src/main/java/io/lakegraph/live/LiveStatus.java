package io.lakegraph.live;

import static java.util.Objects.requireNonNull;

import io.lakegraph.bind.Environment;
import io.lakegraph.catalog.Definition;
import io.lakegraph.connector.Parts;
import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.graph.Label;
import io.lakegraph.sql.Name;
import io.lakegraph.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How each label of a live graph stands to its source, for DESCRIBE. */
public final class LiveStatus {
  public static final List<Field> COLUMNS =
      List.of(
          new Field("source", Type.VARCHAR),
          new Field("instant", Type.VARCHAR),
          new Field("is_current", Type.BOOLEAN),
          new Field("commits_behind", Type.BIGINT),
          new Field("seconds_behind", Type.BIGINT),
          new Field("null_keys", Type.BIGINT),
          new Field("duplicate_ids", Type.BIGINT),
          new Field("graph_bytes", Type.BIGINT));

  private final String key;
  private final Definition.DerivedGraph definition;
  private final LiveVersion version;
  private final Environment environment;
  private final long bytes;

  LiveStatus(
      String key,
      Definition.DerivedGraph definition,
      LiveVersion version,
      Environment environment,
      long bytes) {
    this.key = key;
    this.definition = definition;
    this.version = version;
    this.environment = environment;
    this.bytes = version.stored().persistent() ? bytes : 0;
  }

  public GraphSnapshot graph() {
    return version.shown();
  }

  /** A label's values in {@link #COLUMNS}. */
  public List<@Nullable Object> of(Label label) {
    for (Statement.LabelDeclaration declared : definition.create().labels()) {
      if (declared.name().is(label.name())) {
        return of(label, declared.using(), requireNonNull(version.label(label.name())));
      }
    }
    return Arrays.asList(null, null, null, null, null, null, null, bytes);
  }

  private List<@Nullable Object> of(Label label, List<Name> using, LabelState state) {
    Parts.Lag lag = null;
    if (!state.position().isEmpty()) {
      Label now = requireNonNull(Refresh.schema(environment, definition).find(label.name()));
      Parts parts = new LabelQuery(environment, key, definition, now, using).parts();
      lag = parts == null ? null : parts.lagOf(state.position());
    }
    return Arrays.asList(
        String.join(".", Name.texts(using)),
        state.instant().isEmpty() ? null : state.instant(),
        state.origin().isVersioned() ? state.origin().hasCurrentTables(environment) : null,
        lag == null ? null : (long) lag.commits(),
        lag == null ? null : secondsOf(lag),
        state.nullKeys(),
        state.duplicates(),
        bytes);
  }

  private long secondsOf(Parts.Lag lag) {
    return lag.commits() == 0
        ? 0
        : Math.max(0, environment.startMillis() - lag.sinceEpochMillis()) / 1000;
  }
}
