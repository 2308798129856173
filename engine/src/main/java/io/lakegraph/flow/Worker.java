package io.lakegraph.flow;

/** One thread's share of a flow. */
public final class Worker {
  private final int index;
  private long morsel;

  public Worker(int index) {
    this.index = index;
  }

  /** From 0 to the job's thread count, exclusive. */
  public int index() {
    return index;
  }

  /**
   * The number of the piece of work that the current batch comes from. One worker gives all batches
   * of a morsel, and takes morsels in rising order. A flow's row order (a file's, or that of ORDER
   * BY) is the order by morsel, then by arrival.
   */
  public long morsel() {
    return morsel;
  }

  public void startMorsel(long number) {
    morsel = number;
  }
}
