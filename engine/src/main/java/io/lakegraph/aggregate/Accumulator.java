package io.lakegraph.aggregate;

import io.lakegraph.data.DoubleVector;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.RowSelection;
import io.lakegraph.data.Vector;
import io.lakegraph.expr.Expr;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.udf.UserCalls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The running state of one aggregate for many groups, which are numbered from 0. The state can be
 * taken out as vectors and merged into another accumulator of the same call, which is how threads
 * combine their work and how it goes to disk. For one writing thread.
 */
public abstract class Accumulator {
  private final int requiredInputs;
  private int capacity;

  /** A row is left out if any of its first {@code requiredInputs} inputs is NULL. */
  Accumulator(int requiredInputs) {
    this.requiredInputs = requiredInputs;
  }

  /**
   * An accumulator with no groups. The call's DISTINCT, FILTER and ORDER BY are the caller's job.
   */
  public static Accumulator of(AggregateCall call) {
    return Accumulators.create(call);
  }

  /**
   * The expressions whose values {@link #add} takes: the arguments that can differ between rows.
   */
  public static List<Expr> inputs(AggregateCall call) {
    List<Expr> arguments = call.arguments();
    return switch (call.function()) {
      case "percentile", "percentile_cont", "string_agg" -> arguments.subList(0, 1);
      case "min_by", "max_by" -> List.of(arguments.get(1), arguments.get(0));
      case UserCalls.AGGREGATE -> arguments.subList(0, arguments.size() - 1);
      default -> arguments;
    };
  }

  /** Whether the order of the rows can change the result by more than rounding. */
  public static boolean dependsOnOrder(AggregateCall call) {
    return switch (call.function()) {
      case "array_agg",
          "collect_list",
          "string_agg",
          "any_value",
          "min_by",
          "max_by",
          UserCalls.AGGREGATE ->
          true;
      default -> false;
    };
  }

  /** How many of the first inputs must not be NULL for a row to count. */
  public final int requiredInputs() {
    return requiredInputs;
  }

  /** Makes room for the groups below this number. */
  public final void reserve(int groups) {
    if (groups > capacity) {
      capacity = Math.max(groups, 2 * capacity);
      resize(capacity);
    }
  }

  /** Adds each row to the group at the same position. */
  public final void add(Vector[] inputs, int[] groups, int count) {
    RowSelection present = RowSelection.withoutNulls(inputs, requiredInputs, count);
    addPresent(present.of(inputs), present.of(groups), present.count());
  }

  /** Adds all rows to group 0. */
  public final void addToFirst(Vector[] inputs, int count) {
    RowSelection present = RowSelection.withoutNulls(inputs, requiredInputs, count);
    addPresentToFirst(present.of(inputs), present.count());
  }

  /** Adds rows of {@link #state}, as if the rows behind them came after those added so far. */
  public final void merge(Vector[] state, int[] groups, int count) {
    RowSelection present = RowSelection.withoutNulls(state, 1, count);
    mergePresent(present.of(state), present.of(groups), present.count());
  }

  /** A copy of these groups' state. A NULL in the first vector stands for a group with no rows. */
  public abstract Vector[] state(int from, int count);

  public abstract Vector result(int from, int count);

  public final long estimatedBytes() {
    return (long) capacity * bytesPerGroup() + variableBytes();
  }

  abstract void resize(int groups);

  abstract void addPresent(Vector[] inputs, int[] groups, int count);

  void addPresentToFirst(Vector[] inputs, int count) {
    addPresent(inputs, new int[count], count);
  }

  /** This serves a function whose state has the form of its inputs. */
  void mergePresent(Vector[] state, int[] groups, int count) {
    addPresent(state, groups, count);
  }

  abstract int bytesPerGroup();

  long variableBytes() {
    return 0;
  }

  static long[] longs(Vector vector) {
    return ((LongVector) vector).values();
  }

  static double[] doubles(Vector vector) {
    return ((DoubleVector) vector).values();
  }

  /** The flags, or null if none is set, so that later operators take their faster paths. */
  static boolean @Nullable [] anyOrNull(boolean[] nulls) {
    for (boolean isNull : nulls) {
      if (isNull) {
        return nulls;
      }
    }
    return null;
  }
}
