package io.lakegraph.flow;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** The threads that share a caller's work. They are made on demand and end when idle. */
final class Helpers {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "lakegraph-worker");
            thread.setDaemon(true);
            return thread;
          });

  private Helpers() {}

  /**
   * Runs the work as worker 0 on this thread, and under the next numbers on up to {@code count}
   * others. The workers draw on one pile of tasks, so a helper that has not started by the time
   * worker 0 is done has nothing to do, and is not waited for. The work must not throw.
   */
  static void runWith(int count, IntConsumer work) {
    AtomicInteger started = new AtomicInteger();
    Semaphore ended = new Semaphore(0);
    Stopwatch stopwatch = Stopwatch.running();
    Runnable helper =
        () -> {
          int workerIndex = started.incrementAndGet();
          if (workerIndex <= count) {
            try {
              Stopwatch.switchTo(stopwatch);
              work.accept(workerIndex);
              Stopwatch.switchTo(null);
            } finally {
              ended.release();
            }
          }
        };
    for (int i = 0; i < count; i++) {
      THREADS.execute(helper);
    }
    work.accept(0);
    Stopwatch.switchTo(null);
    ended.acquireUninterruptibly(started.getAndSet(count));
    Stopwatch.switchTo(stopwatch);
  }
}
