package io.lakegraph.cli;

import io.lakegraph.flow.Progress;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shows on a terminal what a long statement is doing, how far that is, and for how long. */
final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 24;
  private static final int REDRAW_MILLIS = 200;

  private final Terminal terminal;
  private final Supplier<@Nullable Progress> progress;
  private long statementStart = System.nanoTime();
  private boolean closed;

  ProgressBar(Terminal terminal, Supplier<@Nullable Progress> progress) {
    this.terminal = terminal;
    this.progress = progress;
    if (terminal.showsStatus()) {
      Thread thread = new Thread(this::drawUntilClosed, "lakegraph-progress");
      thread.setDaemon(true);
      thread.start();
    }
  }

  /** Called before each statement. */
  synchronized void restart() {
    statementStart = System.nanoTime();
    try {
      terminal.hideStatus();
    } catch (IOException terminalIsGone) {
      closed = true;
    }
  }

  private synchronized void drawUntilClosed() {
    try {
      while (!closed) {
        Progress running = progress.get();
        if (running != null) {
          terminal.showStatus(
              line(running.current(), (System.nanoTime() - statementStart) / 1_000_000_000));
        }
        wait(REDRAW_MILLIS);
      }
    } catch (IOException | InterruptedException terminalIsGone) {
      closed = true;
    }
  }

  static String line(Progress.Step step, long seconds) {
    double fraction = step.fraction();
    int filled = (int) (fraction * WIDTH);
    return "["
        + "#".repeat(filled)
        + ".".repeat(WIDTH - filled)
        + "] "
        + (int) (fraction * 100)
        + "%  "
        + seconds
        + " s  "
        + step.activity();
  }

  @Override
  public synchronized void close() {
    closed = true;
    restart();
  }
}
