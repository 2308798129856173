package io.lakegraph.live;

import io.lakegraph.connector.Parts;
import io.lakegraph.data.Batch;
import io.lakegraph.data.LongVector;
import io.lakegraph.exec.Executor;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import io.lakegraph.flow.Worker;
import io.lakegraph.plan.PlanNode;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Function;

/** One pass over some parts of a label's source, or all of one without parts, and what it found. */
final class Reading {
  private final LabelQuery query;
  private final List<String> parts;
  private final int firstTag;
  private final Job job;
  private final AtomicLongArray nullKeys;
  private final long[] duplicates;
  private final BitSet sharesIds = new BitSet();
  private final List<List<LongVector>> recordKeys = new ArrayList<>();

  /** Each part is to be a group, and their tags count up from the first. */
  Reading(LabelQuery query, List<String> parts, int firstTag, Job job) {
    this.query = query;
    this.parts = parts;
    this.firstTag = firstTag;
    this.job = job;
    this.nullKeys = new AtomicLongArray(parts.size());
    this.duplicates = new long[parts.size()];
    parts.forEach(part -> recordKeys.add(Collections.synchronizedList(new ArrayList<>())));
  }

  static Reading inFull(LabelQuery query, Job job) {
    Parts parts = query.parts();
    return new Reading(
        query, parts == null ? List.of("") : parts.all(query.scan().filters()), 0, job);
  }

  int partCount() {
    return parts.size();
  }

  /** Gives the rows that have their keys to the consumers, in parallel. */
  void stream(Function<Worker, BatchConsumer> consumers) {
    try (Executor executor = new Executor(job)) {
      executor
          .flow(plan())
          .run(
              worker -> {
                BatchConsumer out = consumers.apply(worker);
                return batch -> {
                  Batch rows = withKeys(batch);
                  return rows.size() == 0 || out.accept(rows);
                };
              });
    }
  }

  /** The rows that have their keys, in source order. */
  List<Batch> collect() {
    try (Executor executor = new Executor(job)) {
      return executor.collect(plan()).stream()
          .map(this::withKeys)
          .filter(batch -> batch.size() > 0)
          .toList();
    }
  }

  private PlanNode plan() {
    Parts source = query.parts();
    if (source == null) {
      return query.whole();
    }
    Flow scan = source.scan(parts, firstTag, query.scan().columns(), job);
    return query.over(source.recordColumns().isEmpty() ? scan : notingKeys(scan));
  }

  private Flow notingKeys(Flow scan) {
    int width = query.scan().columns().size();
    return consumers ->
        scan.run(
            worker -> {
              BatchConsumer out = consumers.apply(worker);
              return new BatchConsumer() {
                @Override
                public boolean accept(Batch batch) {
                  int part = (int) ((LongVector) batch.column(width)).values()[0] - firstTag;
                  recordKeys.get(part).add((LongVector) batch.column(width + HiddenColumns.KEY));
                  return out.accept(batch);
                }

                @Override
                public void finish() {
                  out.finish();
                }
              };
            });
  }

  private Batch withKeys(Batch batch) {
    return query.withKeys(batch, row -> nullKeys.incrementAndGet(tagOf(batch, row) - firstTag));
  }

  int tagOf(Batch batch, int row) {
    return query.parts() == null ? 0 : (int) query.hiddenIn(batch, HiddenColumns.TAG).values()[row];
  }

  /** Whether a row with this tag came from this pass. */
  boolean gave(int tag) {
    return tag >= firstTag;
  }

  /** Notes a row that repeats the vertex id of an earlier one, by their tags. */
  void addDuplicate(int tag, int earlierTag) {
    duplicates[tag - firstTag]++;
    sharesIds.set(tag - firstTag);
    sharesIds.set(earlierTag - firstTag);
  }

  /** Call after the pass. */
  List<PartGroup> groups() {
    PartGroup[] groups = new PartGroup[parts.size()];
    job.parallel(
        groups.length,
        (part, worker) ->
            groups[part] =
                new PartGroup(
                    List.of(firstTag + part),
                    List.of(parts.get(part)),
                    nullKeys.get(part),
                    duplicates[part],
                    sharesIds.get(part),
                    (query.isFiltered() || nullKeys.get(part) > 0) && repeatsKeys(part)));
    return List.of(groups);
  }

  private boolean repeatsKeys(int part) {
    List<LongVector> pieces = recordKeys.get(part);
    int rows = pieces.stream().mapToInt(LongVector::size).sum();
    LongSet seen = new LongOpenHashSet(rows);
    for (LongVector keys : pieces) {
      for (int row = 0; row < keys.size(); row++) {
        seen.add(keys.values()[row]);
      }
    }
    return seen.size() < rows;
  }
}
