package io.lakegraph.connector;

import io.lakegraph.data.Batch;
import io.lakegraph.flow.Job;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the parts of a table came from one state to another. Regroupings apply first, in order.
 *
 * @param whyUnknown if it is not null, the changes cannot be told and everything must be read
 * @param rewritten parts that are new, gone, or changed in any way
 * @param appended parts that changed only by a log
 * @param rearranged parts whose rows may have come in another order
 */
public record PartChanges(
    @Nullable String whyUnknown,
    List<Regrouping> regroupings,
    Set<String> rewritten,
    Map<String, Log> appended,
    Set<String> rearranged) {

  /** The rows of some parts were moved, unchanged, to others. */
  public record Regrouping(List<String> from, List<String> to) {}

  /** A record that takes the place of the row with its key, unless that ranks higher. */
  public static final long UPSERT = 0;

  /** A record that removes the row with its key, unless that ranks higher. */
  public static final long DELETE = 1;

  /** A record that removes the row with its key. */
  public static final long ERASE = 2;

  /** The records that were added to one part. */
  @FunctionalInterface
  public interface Log {
    /**
     * One record for each key: the named columns, UPSERT, DELETE or ERASE as a BIGINT, and the
     * record columns. Null if the records do not tell the outcome, so that the part must be read.
     */
    @Nullable Batch read(Job job);
  }

  public static PartChanges unknown(String why) {
    return new PartChanges(why, List.of(), Set.of(), Map.of(), Set.of());
  }
}
