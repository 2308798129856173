package io.lakegraph.match.path;

import io.lakegraph.data.Batch;
import io.lakegraph.data.ObjectVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Job;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns complete paths into output rows. Its methods return false once no more are wanted. */
final class Matches {
  /** A search that finds little passes it on after this many steps, so that LIMIT can end it. */
  private static final int STEPS_BETWEEN_FLUSHES = 256;

  private static final int FIRST_CAPACITY = 16;

  private final PathQuery query;
  private final PathTree tree;
  private final int batchRows;
  private final BatchConsumer out;

  /** By added symbol; -1 for the path variable. */
  private final int[] slots;

  private final long[][] values;
  private @Nullable Object[] paths = {};
  private int[] rows = {};
  private int size;
  private int stepsWaited;

  Matches(PathQuery query, PathTree tree, Job job, BatchConsumer out) {
    this.query = query;
    this.tree = tree;
    this.out = out;
    batchRows = job.batchRows();
    slots = new int[query.added.size()];
    for (int column = 0; column < slots.length; column++) {
      slots[column] = query.automaton.slots().indexOf(query.added.get(column));
    }
    values = new long[slots.length][0];
  }

  boolean add(int node) {
    reserve(1);
    rows[size] = tree.row(node);
    for (int column = 0; column < slots.length; column++) {
      if (slots[column] < 0) {
        paths[size] = tree.path(node);
      } else {
        values[column][size] = tree.slot(node, slots[column]);
      }
    }
    return ++size < batchRows || flush();
  }

  /** Adds matches that are known by their ends alone, for a query that shows nothing more. */
  boolean addEnds(int row, int[] vertices, int from, int to) {
    for (int next = from; next < to; ) {
      int count = Math.min(to - next, batchRows - size);
      reserve(count);
      Arrays.fill(rows, size, size + count, row);
      for (long[] ends : values) {
        for (int i = 0; i < count; i++) {
          ends[size + i] = vertices[next + i];
        }
      }
      size += count;
      next += count;
      if (size == batchRows && !flush()) {
        return false;
      }
    }
    return true;
  }

  private void reserve(int count) {
    if (size + count > rows.length) {
      resize(Math.min(batchRows, Math.max(FIRST_CAPACITY, 2 * (size + count))));
    }
  }

  private void resize(int capacity) {
    rows = Arrays.copyOf(rows, capacity);
    for (int column = 0; column < slots.length; column++) {
      if (slots[column] < 0) {
        paths = Arrays.copyOf(paths, capacity);
      } else {
        values[column] = Arrays.copyOf(values[column], capacity);
      }
    }
  }

  /** To be called for each step of a search, of about a batch of work. */
  boolean afterStep() {
    return size == 0 || ++stepsWaited < STEPS_BETWEEN_FLUSHES || flush();
  }

  boolean flush() {
    if (size == 0) {
      return true;
    }
    Vector[] columns = new Vector[slots.length];
    for (int column = 0; column < slots.length; column++) {
      Type type = query.added.get(column).type();
      columns[column] =
          slots[column] < 0
              ? new ObjectVector(type, Arrays.copyOf(paths, size), size, null)
              : MoveEvaluator.elements(type, Arrays.copyOf(values[column], size), size);
    }
    Batch batch = tree.input().gather(rows, size).append(columns);
    size = 0;
    stepsWaited = 0;
    return out.accept(batch);
  }
}
