package io.lakegraph.exec.sort;

import io.lakegraph.flow.Job;

/**
 * Sorts longs that are not negative by their bits from {@code lowBit} up to {@code topBit}, the
 * highest digit first. The bits above those are equal, and the bits below are already in order.
 */
final class Radix {
  static final int DIGIT_BITS = 11;

  private static final int MOST_INSERTED = 24;

  @FunctionalInterface
  interface Piece {
    void run(int piece, int from, int to);
  }

  private Radix() {}

  static void sort(
      long[] values, long[] scratch, int from, int to, int lowBit, int topBit, Job job) {
    int count = to - from;
    if (topBit <= lowBit) {
      return;
    }
    if (count <= MOST_INSERTED) {
      insertionSort(values, from, to);
      return;
    }
    job.checkCancelled();
    int countBits = Integer.SIZE - Integer.numberOfLeadingZeros(count);
    int bits = Math.min(topBit - lowBit, Math.min(countBits, count < 1 << 14 ? 14 : DIGIT_BITS));
    int shift = topBit - bits;
    int[] ends = histogram(values, from, to, shift, bits);
    int largest = toStarts(ends, from);
    if (largest < count) {
      scatter(values, scratch, from, to, shift, ends);
      System.arraycopy(scratch, from, values, from, count);
    }
    if (largest == count) {
      sort(values, scratch, from, to, lowBit, shift, job);
    } else if (shift > lowBit) {
      for (int bucket = 0, start = from; largest > MOST_INSERTED && start < to; bucket++) {
        if (ends[bucket] - start > MOST_INSERTED) {
          sort(values, scratch, start, ends[bucket], lowBit, shift, job);
        }
        start = ends[bucket];
      }
      // Only small buckets are still out of order, and one pass serves them all.
      insertionSort(values, from, to);
    }
  }

  /**
   * Moves the values to the target in the order of their first digit; gives the buckets' bounds.
   */
  static int[] splitInParallel(
      long[] values, long[] target, int from, int to, int lowBit, int topBit, Job job) {
    int bits = Math.min(DIGIT_BITS, topBit - lowBit);
    int shift = topBit - bits;
    int[][] places = new int[job.threads()][];
    inPieces(
        job,
        from,
        to,
        (piece, start, end) -> places[piece] = histogram(values, start, end, shift, bits));
    int[] bounds = new int[(1 << bits) + 1];
    int next = from;
    for (int bucket = 0; bucket < 1 << bits; bucket++) {
      bounds[bucket] = next;
      for (int[] piece : places) {
        int count = piece[bucket];
        piece[bucket] = next;
        next += count;
      }
    }
    bounds[1 << bits] = to;
    inPieces(
        job,
        from,
        to,
        (piece, start, end) -> scatter(values, target, start, end, shift, places[piece]));
    return bounds;
  }

  /** Cuts a range into one piece for each of the job's threads. */
  static void inPieces(Job job, int from, int to, Piece work) {
    int pieces = job.threads();
    long count = (long) to - from;
    job.parallel(
        pieces,
        (piece, worker) ->
            work.run(
                piece,
                from + (int) (count * piece / pieces),
                from + (int) (count * (piece + 1) / pieces)));
  }

  private static int[] histogram(long[] values, int from, int to, int shift, int bits) {
    int[] counts = new int[1 << bits];
    for (int i = from; i < to; i++) {
      counts[(int) (values[i] >>> shift) & (counts.length - 1)]++;
    }
    return counts;
  }

  /** Turns counts into the places where their buckets start, and returns the largest. */
  private static int toStarts(int[] counts, int from) {
    int largest = 0;
    int next = from;
    for (int bucket = 0; bucket < counts.length; bucket++) {
      int count = counts[bucket];
      counts[bucket] = next;
      next += count;
      largest = Math.max(largest, count);
    }
    return largest;
  }

  private static void scatter(
      long[] values, long[] target, int from, int to, int shift, int[] places) {
    for (int i = from; i < to; i++) {
      target[places[(int) (values[i] >>> shift) & (places.length - 1)]++] = values[i];
    }
  }

  private static void insertionSort(long[] values, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long value = values[i];
      int place = i;
      while (place > from && values[place - 1] > value) {
        values[place] = values[place - 1];
        place--;
      }
      values[place] = value;
    }
  }
}
