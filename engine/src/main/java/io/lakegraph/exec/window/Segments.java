package io.lakegraph.exec.window;

/**
 * Sorted rows cut into consecutive runs: partitions, or groups of peers.
 *
 * @param numbers each row's run
 * @param starts each run's first row, and after the last run the number of rows
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed once made.
record Segments(int[] numbers, int[] starts) {
  /** Runs that begin at row 0 and wherever the flag is set. */
  static Segments of(boolean[] begins) {
    int[] numbers = new int[begins.length];
    for (int row = 1; row < begins.length; row++) {
      numbers[row] = numbers[row - 1] + (begins[row] ? 1 : 0);
    }
    int[] starts = new int[numbers[begins.length - 1] + 2];
    for (int row = 0; row < begins.length; row++) {
      starts[numbers[row] + 1] = row + 1;
    }
    return new Segments(numbers, starts);
  }

  /** The first row of this row's run. */
  int start(int row) {
    return starts[numbers[row]];
  }

  /** The row after the last one of this row's run. */
  int end(int row) {
    return starts[numbers[row] + 1];
  }
}
