package io.lakegraph.exec.spill;

import io.lakegraph.flow.Job;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One operator's part of the memory budget, and its spill file. Closing gives both back. */
public final class Workspace implements AutoCloseable {
  private final Job job;
  private final AtomicLong held = new AtomicLong();
  private @Nullable SpillFile file;

  /** The memory of one structure that grows. For one thread at a time. */
  public final class Reservation {
    private final long guaranteedBytes;
    private long bytes;

    private Reservation(long guaranteedBytes) {
      this.guaranteedBytes = guaranteedBytes;
    }

    /** False, with nothing changed, if the budget has no room for the new size. */
    public boolean resize(long newBytes) {
      long more = newBytes - bytes;
      if (more != 0 && !hold(more, more < 0 || newBytes <= guaranteedBytes)) {
        return false;
      }
      bytes = newBytes;
      return true;
    }
  }

  public Workspace(Job job) {
    this.job = job;
  }

  public Job job() {
    return job;
  }

  /** What each of an operator's threads can count on, however much other operators hold. */
  public long guaranteedBytesPerThread() {
    return job.memory().limitBytes() / 4 / job.threads();
  }

  /** A reservation for a structure that this many threads share. */
  public Reservation reservation(int threads) {
    return new Reservation(guaranteedBytesPerThread() * threads);
  }

  boolean tryHold(long bytes) {
    return hold(bytes, held.get() + bytes <= job.memory().limitBytes() / 16);
  }

  void release(long bytes) {
    hold(-bytes, true);
  }

  private boolean hold(long bytes, boolean regardless) {
    if (regardless) {
      job.memory().reserve(bytes);
    } else if (!job.memory().tryReserve(bytes)) {
      return false;
    }
    held.addAndGet(bytes);
    return true;
  }

  synchronized SpillFile file() {
    if (file == null) {
      file = new SpillFile(job.memory());
    }
    return file;
  }

  @Override
  public synchronized void close() {
    job.memory().release(held.getAndSet(0));
    if (file != null) {
      file.close();
      file = null;
    }
  }
}
