package io.lakegraph.match.path;

import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Exprs;
import io.lakegraph.expr.Symbol;
import io.lakegraph.match.GraphPattern.Repetition;
import io.lakegraph.match.path.Move.Action;
import io.lakegraph.match.path.Move.Binding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pattern's moves, with slots only for the values that something reads.
 *
 * <p>A partial path's <i>state</i> is its vertex, its position, its count of rounds and the slots
 * that are still to be read. Paths in one state can go on in the same ways, which is what lets a
 * search keep only the best of them, and what tells an endless walk from a long one.
 */
final class Automaton {
  private final List<Symbol> inputs;
  private final List<@Nullable Repetition> repetitions;
  private final List<Symbol> slots = new ArrayList<>();
  private final Move[] moves;
  private final int[][] stateSlots;

  /**
   * Drops the bindings that nothing reads.
   *
   * @param distinguishing those outputs by which complete paths count as different states
   */
  Automaton(
      MoveCompiler compiled,
      List<Symbol> inputs,
      List<Symbol> outputs,
      List<Symbol> distinguishing) {
    this.inputs = inputs;
    repetitions = compiled.repetitions;
    BitSet[] used = liveSlots(compiled, outputs);
    moves = new Move[compiled.moves.size()];
    for (int i = 0; i < moves.length; i++) {
      Move move = compiled.moves.get(i);
      List<Binding> kept = new ArrayList<>();
      liveBefore(move, used[move.to()], compiled.slots, kept);
      kept.replaceAll(
          binding ->
              new Binding(
                  binding.action(),
                  assign(compiled.slots.get(binding.slot())),
                  binding.source() < 0
                      ? binding.source()
                      : assign(compiled.slots.get(binding.source()))));
      moves[i] = move.withBindings(kept);
    }
    BitSet[] telling = liveSlots(compiled, distinguishing);
    stateSlots = new int[telling.length][];
    for (int position = 0; position < telling.length; position++) {
      stateSlots[position] =
          telling[position].stream()
              .filter(slot -> !inputs.contains(compiled.slots.get(slot)))
              .map(slot -> assign(compiled.slots.get(slot)))
              .toArray();
    }
  }

  private int assign(Symbol symbol) {
    if (!slots.contains(symbol)) {
      slots.add(symbol);
    }
    return slots.indexOf(symbol);
  }

  /** By position, the slots whose values can still be read; a compiler's liveness analysis. */
  private BitSet[] liveSlots(MoveCompiler compiled, List<Symbol> readAtEnd) {
    BitSet[] live = new BitSet[repetitions.size()];
    Arrays.setAll(live, position -> new BitSet());
    markRead(readAtEnd, compiled.slots, live[accepting()]);
    for (boolean grew = true; grew; ) {
      grew = false;
      for (int i = compiled.moves.size() - 1; i >= 0; i--) {
        Move move = compiled.moves.get(i);
        int known = live[move.from()].cardinality();
        live[move.from()].or(liveBefore(move, live[move.to()], compiled.slots, new ArrayList<>()));
        grew |= live[move.from()].cardinality() > known;
      }
    }
    return live;
  }

  /** Also lists the move's bindings that have an effect. */
  private BitSet liveBefore(
      Move move, BitSet after, List<Symbol> symbols, List<Binding> effective) {
    BitSet live = (BitSet) after.clone();
    for (Expr read : Arrays.asList(move.condition(), move.cost())) {
      if (read != null) {
        markRead(Exprs.symbols(read), symbols, live);
      }
    }
    for (int i = move.bindings().size() - 1; i >= 0; i--) {
      Binding binding = move.bindings().get(i);
      if (binding.action() == Action.CHECK || live.get(binding.slot())) {
        effective.add(0, binding);
        live.set(binding.slot(), binding.action() != Action.SET);
        if (binding.source() >= 0) {
          live.set(binding.source());
        }
      }
    }
    return live;
  }

  private void markRead(Collection<Symbol> read, List<Symbol> symbols, BitSet live) {
    for (Symbol symbol : read) {
      if (symbols.contains(symbol) && !inputs.contains(symbol)) {
        live.set(symbols.indexOf(symbol));
      }
    }
  }

  /** The symbol of each slot. That of an input symbol is filled before the first move. */
  List<Symbol> slots() {
    return slots;
  }

  int moveCount() {
    return moves.length;
  }

  Move move(int number) {
    return moves[number];
  }

  /** The position of a complete path; the empty one is at 0. */
  int accepting() {
    return repetitions.size() - 1;
  }

  int[] stateSlots(int position) {
    return stateSlots[position];
  }

  @Nullable Repetition repetitionAt(int position) {
    return repetitions.get(position);
  }

  /** Whether some move reads or keeps the edge that it walks. */
  boolean bindsEdges() {
    for (Move move : moves) {
      for (Binding binding : move.bindings()) {
        if (binding.source() == Binding.EDGE) {
          return true;
        }
      }
    }
    return false;
  }
}
