package io.lakegraph.match.operator;

import io.lakegraph.data.Batch;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Vector;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Job;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lists the walks along a chain. A vertex's slot exceeds the base by the number of its newest index
 * entry, which links to the one before. A walk is buffered as its input row and its positions in
 * the hops' lists; columns are made from those a batch at a time.
 */
final class ChainLister extends ChainWalker implements BatchConsumer {
  private final Close node;
  private final BatchConsumer out;
  private final int fromColumn;
  private final int anchorColumn;
  private final int[] keptColumns;
  private final int[] rows;
  private final int[] firstPositions;

  /** The complement of a position stands for one in the middle hop's backward lists. */
  private final int[] middlePositions;

  private final int[] lastPositions;
  private int[] earlierEntries = {};
  private int[] entryMiddlePositions = {};
  private int[] entryLastPositions = {};
  private int entryCount;
  private Batch input = new Batch(0);
  private int row;
  private int size;

  ChainLister(Close node, Job job, BatchConsumer out) {
    super(node.chain(), job);
    this.node = node;
    this.out = out;
    List<Symbol> layout = node.input().outputs();
    fromColumn = layout.indexOf(node.chain().from());
    anchorColumn = layout.indexOf(node.chain().anchor());
    keptColumns = Columns.positions(layout, node.outputs());
    rows = new int[job.batchRows()];
    firstPositions = new int[rows.length];
    middlePositions = new int[rows.length];
    lastPositions = new int[rows.length];
  }

  @Override
  public boolean accept(Batch batch) {
    input = batch;
    long[] from = Columns.longs(batch, fromColumn);
    return walkRows(from, Columns.longs(batch, anchorColumn), batch.size()) && flush();
  }

  @Override
  public void finish() {
    out.finish();
  }

  @Override
  boolean walkRow(int newRow, int vertex) {
    row = newRow;
    return walkFrom(vertex);
  }

  @Override
  void startIndex(int mostEntries) {
    entryCount = 0;
    if (mostEntries >= earlierEntries.length) {
      int capacity = mostEntries + mostEntries / 2 + 1;
      earlierEntries = new int[capacity];
      entryMiddlePositions = new int[capacity];
      entryLastPositions = new int[capacity];
    }
  }

  @Override
  void indexFar(int vertex, int lastPosition) {
    int entry = ++entryCount;
    earlierEntries[entry] = slots[vertex] - base;
    entryLastPositions[entry] = lastPosition;
    slots[vertex] = base + entry;
  }

  @Override
  void indexNear(int[] vertices, int from, int to, long @Nullable [] filter, int lastPosition) {
    int[] newest = slots;
    int floor = base;
    int entry = entryCount;
    for (int position = from; position < to; position++) {
      int vertex = vertices[position];
      if (VertexFilter.permits(filter, vertex)) {
        entry++;
        earlierEntries[entry] = newest[vertex] - floor;
        entryMiddlePositions[entry] = ~position;
        entryLastPositions[entry] = lastPosition;
        newest[vertex] = floor + entry;
      }
    }
    entryCount = entry;
  }

  @Override
  boolean lookUp(int vertex) {
    return addEntries(slots[vertex] - base, 0);
  }

  @Override
  boolean probe(int[] vertices, int from, int to) {
    int[] newest = slots;
    int floor = base;
    for (int position = from; position < to; position++) {
      int entry = newest[vertices[position]] - floor;
      if (entry > 0 && !addEntries(entry, position)) {
        return false;
      }
    }
    return true;
  }

  private boolean addEntries(int newestEntry, int probedPosition) {
    boolean deep = depth == 2;
    for (int entry = newestEntry; entry > 0; entry = earlierEntries[entry]) {
      if (!add(
          deep ? probedPosition : firstPosition,
          deep ? entryMiddlePositions[entry] : probedPosition,
          entryLastPositions[entry])) {
        return false;
      }
    }
    return true;
  }

  @Override
  boolean found(int middleFrom, int middleTo, int lastFrom, int lastTo) {
    for (int middlePosition = middleFrom; middlePosition < middleTo; middlePosition++) {
      for (int lastPosition = lastFrom; lastPosition < lastTo; lastPosition++) {
        if (!add(firstPosition, middlePosition, lastPosition)) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean add(int atFirst, int atMiddle, int atLast) {
    int next = size++;
    rows[next] = row;
    firstPositions[next] = atFirst;
    middlePositions[next] = atMiddle;
    lastPositions[next] = atLast;
    return size < rows.length || flush();
  }

  private boolean flush() {
    if (size == 0) {
      return true;
    }
    Vector[] columns = new Vector[keptColumns.length];
    for (int i = 0; i < columns.length; i++) {
      Symbol symbol = node.outputs().get(i);
      columns[i] =
          keptColumns[i] >= 0
              ? input.column(keptColumns[i]).gather(rows, size)
              : new LongVector(symbol.type(), elements(symbol), size, null);
    }
    Batch batch = new Batch(size, columns);
    size = 0;
    return out.accept(batch);
  }

  private long[] elements(Symbol symbol) {
    int hop = node.edges().indexOf(symbol);
    if (hop >= 0) {
      return edges(length - hop);
    }
    return symbol.equals(node.chain().middles().get(length - 2).vertex())
        ? vertices(last.targets, lastPositions, size)
        : vertices(first.targets, firstPositions, size);
  }

  private static long[] vertices(int[] targets, int[] positions, int count) {
    long[] vertices = new long[count];
    for (int i = 0; i < count; i++) {
      vertices[i] = targets[positions[i]];
    }
    return vertices;
  }

  private long[] edges(int hopsFromAnchor) {
    NeighborLists lists = hopsFromAnchor == 1 ? last : hopsFromAnchor == 2 ? middle : first;
    int[] positions =
        hopsFromAnchor == 1
            ? lastPositions
            : hopsFromAnchor == 2 ? middlePositions : firstPositions;
    long[] edges = new long[size];
    for (int i = 0; i < size; i++) {
      int position = positions[i];
      edges[i] = position >= 0 ? lists.edge(position) : middleBackward().edge(~position);
    }
    return edges;
  }
}
