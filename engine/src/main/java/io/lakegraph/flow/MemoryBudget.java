package io.lakegraph.flow;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** The heap that a statement's joins, aggregates and sorts may hold before they spill to disk. */
public final class MemoryBudget {
  private final long limitBytes;
  private final Path spillFolder;
  private final AtomicLong reserved = new AtomicLong();
  private final AtomicLong spilled = new AtomicLong();

  public MemoryBudget(long limitBytes, Path spillFolder) {
    this.limitBytes = limitBytes;
    this.spillFolder = spillFolder;
  }

  /** Two fifths of the heap, which leaves room for graphs and for arrays while they grow. */
  public static MemoryBudget withDefaults() {
    return new MemoryBudget(
        Runtime.getRuntime().maxMemory() / 5 * 2, Path.of(System.getProperty("java.io.tmpdir")));
  }

  public long limitBytes() {
    return limitBytes;
  }

  public Path spillFolder() {
    return spillFolder;
  }

  /** Reserves the bytes, or nothing if they do not fit. */
  public boolean tryReserve(long bytes) {
    if (reserved.addAndGet(bytes) <= limitBytes) {
      return true;
    }
    release(bytes);
    return false;
  }

  /** Reserves the bytes even if they do not fit. */
  public void reserve(long bytes) {
    reserved.addAndGet(bytes);
  }

  public long reservedBytes() {
    return reserved.get();
  }

  public void countSpilled(long bytes) {
    spilled.addAndGet(bytes);
  }

  /** How much has been written to spill files so far. */
  public long spilledBytes() {
    return spilled.get();
  }

  public void release(long bytes) {
    reserved.addAndGet(-bytes);
  }
}
