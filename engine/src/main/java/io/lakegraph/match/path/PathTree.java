package io.lakegraph.match.path;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.Batch;
import io.lakegraph.data.GraphPath;
import io.lakegraph.data.LongVector;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.match.GraphPattern.Repetition;
import io.lakegraph.match.path.Move.Binding;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Partial paths as numbered nodes. A root is the empty path of an input row; any other node is its
 * parent, which has a lower number, plus one move. Nodes are added and removed at the end only.
 */
final class PathTree {
  /** Stands for no node, no move, no edge and an empty slot. */
  static final int NONE = -1;

  private static final int FIRST_CAPACITY = 64;
  private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;

  // The ints of one node lie together, as do its longs, since a node is read as a whole.
  private static final int PARENT = 0;
  private static final int ROW = 1;
  private static final int MOVE = 2;
  private static final int POSITION = 3;
  private static final int VERTEX = 4;
  private static final int ROUNDS = 5;
  private static final int LENGTH = 6;
  private static final int INTS = 7;

  private final PathQuery query;
  private final Automaton automaton;
  private final Binding[][] bindings;
  private final int startColumn;

  /** By slot: the input's column that fills it, or -1. */
  private final int[] inputColumns;

  /** A node's longs: its slots, its edge, and the bits of its last step's cost and its total. */
  private final int edgeAt;

  private final int stride;
  private final Repeats repeats;
  private Batch input = new Batch(0);
  private int[] ints = new int[FIRST_CAPACITY * INTS];
  private long[] longs;
  private @Nullable Walk[] walks = new Walk[0];
  private int size;

  PathTree(PathQuery query) {
    this.query = query;
    automaton = query.automaton;
    bindings = new Binding[automaton.moveCount()][];
    for (int move = 0; move < bindings.length; move++) {
      bindings[move] = automaton.move(move).bindings().toArray(new Binding[0]);
    }
    startColumn = query.inputs.indexOf(query.pattern.start());
    inputColumns = new int[automaton.slots().size()];
    for (int slot = 0; slot < inputColumns.length; slot++) {
      inputColumns[slot] = query.inputs.indexOf(automaton.slots().get(slot));
    }
    edgeAt = inputColumns.length;
    stride = edgeAt + (query.costed ? 3 : 1);
    longs = new long[FIRST_CAPACITY * stride];
    repeats = new Repeats(this, query);
  }

  void startOver(Batch rows) {
    truncate(0);
    input = rows;
  }

  Batch input() {
    return input;
  }

  Repeats repeats() {
    return repeats;
  }

  int size() {
    return size;
  }

  void truncate(int newSize) {
    repeats.forgetFrom(newSize);
    size = newSize;
  }

  /** Adds nothing if the row has NULL for an element of the pattern. */
  boolean addRoot(int row) {
    int node = reserve();
    for (int slot = 0; slot < inputColumns.length; slot++) {
      int column = inputColumns[slot];
      if (column >= 0 && input.column(column).isNull(row)) {
        return false;
      }
      longs[node * stride + slot] = column < 0 ? NONE : inputValue(column, row);
    }
    if (input.column(startColumn).isNull(row)) {
      return false;
    }
    Arrays.fill(longs, node * stride + edgeAt, (node + 1) * stride, 0);
    longs[node * stride + edgeAt] = NONE;
    set(node, NONE, row, NONE, 0, (int) inputValue(startColumn, row), 0, 0);
    size++;
    return true;
  }

  /** Makes a move, unless a repeated variable forbids it. Labels and conditions are not checked. */
  boolean add(int parent, int move, long edge, int vertex) {
    return add(parent, move, vertex(parent), edge, vertex);
  }

  /** As the other {@code add}, but as if the parent were at the vertex {@code from}. */
  boolean add(int parent, int move, int from, long edge, int vertex) {
    int node = reserve();
    int at = node * stride;
    for (int slot = 0; slot < edgeAt; slot++) {
      longs[at + slot] = longs[parent * stride + slot];
    }
    for (Binding binding : bindings[move]) {
      long value =
          switch (binding.source()) {
            case Binding.FROM -> from;
            case Binding.EDGE -> edge;
            case Binding.TO -> vertex;
            default -> longs[at + binding.source()];
          };
      long held = longs[at + binding.slot()];
      if (binding.action() == Move.Action.CHECK && held != value) {
        return false;
      }
      if (binding.action() == Move.Action.SET || held == NONE) {
        longs[at + binding.slot()] = value;
      }
    }
    Move made = automaton.move(move);
    int edges = made.hop() == null ? 0 : 1;
    longs[at + edgeAt] = edge;
    set(
        node,
        parent,
        row(parent),
        move,
        made.to(),
        vertex,
        made.rounds().after(rounds(parent)),
        length(parent) + edges);
    setStepCost(node, edges);
    size++;
    return true;
  }

  /** Makes the move of another node, which has a parent in the same state. */
  int addLike(int parent, int other) {
    add(parent, move(other), edge(other), vertex(other));
    if (query.costed) {
      setStepCost(size - 1, Double.longBitsToDouble(longs[other * stride + edgeAt + 1]));
    }
    return size - 1;
  }

  private void set(
      int node, int parent, int row, int move, int position, int vertex, int rounds, int length) {
    int at = node * INTS;
    ints[at + PARENT] = parent;
    ints[at + ROW] = row;
    ints[at + MOVE] = move;
    ints[at + POSITION] = position;
    ints[at + VERTEX] = vertex;
    ints[at + ROUNDS] = rounds;
    ints[at + LENGTH] = length;
  }

  void setStepCost(int node, double cost) {
    if (query.costed) {
      longs[node * stride + edgeAt + 1] = Double.doubleToRawLongBits(cost);
      longs[node * stride + edgeAt + 2] = Double.doubleToRawLongBits(cost(parent(node)) + cost);
    }
  }

  private int reserve() {
    if (size * INTS == ints.length) {
      long capacity = size + size / 2L;
      if (capacity * Math.max(INTS, stride) > Integer.MAX_VALUE) {
        throw new LakegraphException(
            ErrorCode.LIMIT_EXCEEDED,
            "a path search holds more than " + size + " partial paths",
            "Give the quantifier a lower upper bound, or ask for fewer paths.");
      }
      ints = Arrays.copyOf(ints, (int) capacity * INTS);
      longs = Arrays.copyOf(longs, (int) capacity * stride);
    }
    if (size < walks.length) {
      walks[size] = null;
    }
    return size;
  }

  /**
   * Drops the nodes from {@code first} on that fail a test. They may have no children. The test is
   * given each node in order, under the number that it keeps if it passes.
   */
  void retain(int first, IntPredicate test) {
    int kept = first;
    for (int node = first; node < size; node++) {
      copy(node, kept);
      kept += test.test(kept) ? 1 : 0;
    }
    size = kept;
  }

  /** Keeps those of the nodes from {@code first} on that are flagged. */
  void retain(int first, boolean[] flags) {
    int kept = first;
    for (int node = first; node < size; node++) {
      if (flags[node - first]) {
        copy(node, kept++);
      }
    }
    size = kept;
  }

  /** Of the nodes from {@code first} on, keeps those on the path to one; returns its new number. */
  int retainPathTo(int first, int node) {
    IntArrayList path = new IntArrayList();
    for (int at = node; at >= first; at = parent(at)) {
      path.add(at);
    }
    repeats.forgetFrom(first);
    for (size = first; !path.isEmpty(); size++) {
      copy(path.popInt(), reserve());
      if (size > first) {
        ints[size * INTS + PARENT] = size - 1;
      }
    }
    return node < first ? node : size - 1;
  }

  private void copy(int from, int to) {
    if (from != to) {
      System.arraycopy(ints, from * INTS, ints, to * INTS, INTS);
      System.arraycopy(longs, from * stride, longs, to * stride, stride);
    }
  }

  int parent(int node) {
    return ints[node * INTS + PARENT];
  }

  int row(int node) {
    return ints[node * INTS + ROW];
  }

  int move(int node) {
    return ints[node * INTS + MOVE];
  }

  int position(int node) {
    return ints[node * INTS + POSITION];
  }

  int vertex(int node) {
    return ints[node * INTS + VERTEX];
  }

  int rounds(int node) {
    return ints[node * INTS + ROUNDS];
  }

  /** The number of edges on the path. */
  int length(int node) {
    return ints[node * INTS + LENGTH];
  }

  /** {@link #NONE} if the last move walked no edge; 0 if it did, but the query needs no edges. */
  long edge(int node) {
    return longs[node * stride + edgeAt];
  }

  long slot(int node, int slot) {
    return longs[node * stride + slot];
  }

  double cost(int node) {
    return query.costed ? Double.longBitsToDouble(longs[node * stride + edgeAt + 2]) : length(node);
  }

  /** What a selector minimises. */
  double weight(int node) {
    return query.weighted ? cost(node) : length(node);
  }

  boolean isComplete(int node) {
    return position(node) == automaton.accepting();
  }

  int start(int node) {
    return (int) inputValue(startColumn, row(node));
  }

  /** The vertex where the input wants the path to end, or {@link #NONE}. */
  int boundEnd(int node) {
    int column = query.endColumn();
    return column < 0 ? NONE : (int) inputValue(column, row(node));
  }

  private long inputValue(int column, int row) {
    return ((LongVector) input.column(column)).values()[row];
  }

  /** Rounds past a repetition's lower bound do not tell states apart; fewer are only better. */
  private int roundsOfState(int node) {
    Repetition repetition = automaton.repetitionAt(position(node));
    return repetition == null ? 0 : Math.min(rounds(node), repetition.min());
  }

  /** For two nodes of one row. */
  boolean haveSameState(int one, int other) {
    if (vertex(one) != vertex(other)
        || position(one) != position(other)
        || roundsOfState(one) != roundsOfState(other)) {
      return false;
    }
    for (int slot : automaton.stateSlots(position(one))) {
      if (slot(one, slot) != slot(other, slot)) {
        return false;
      }
    }
    return true;
  }

  int hashOfState(int node) {
    long hash = position(node) + ((long) roundsOfState(node) << Short.SIZE);
    for (int slot : automaton.stateSlots(position(node))) {
      hash = hash * HASH_MULTIPLIER + slot(node, slot);
    }
    return Long.hashCode(hash * HASH_MULTIPLIER) + vertex(node);
  }

  /** The node's path as a value. Paths share their beginnings, so this takes no time on average. */
  GraphPath path(int node) {
    if (walks.length < size) {
      walks = Arrays.copyOf(walks, ints.length / INTS);
    }
    IntArrayList missing = new IntArrayList();
    int at = node;
    for (; at != NONE && walks[at] == null; at = parent(at)) {
      missing.add(at);
    }
    Walk walk = at == NONE ? null : walks[at];
    while (!missing.isEmpty()) {
      at = missing.popInt();
      if (walk == null || edge(at) != NONE) {
        walk = new Walk(walk, edge(at), vertex(at));
      }
      walks[at] = walk;
    }
    return requireNonNull(walk).toPath(cost(node), query.pattern.backward());
  }
}
