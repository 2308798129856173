package io.lakegraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/** Standard output and error, with a status line that steps aside for whatever else is printed. */
final class Terminal {
  private static final String ERASE_LINE = "\r\033[K";
  private static final long QUIET_NANOS = 500_000_000;

  private final OutputStream errorStream;
  private final boolean showsStatus;
  private final OutputStream out;
  private final PrintStream err;
  private boolean statusIsShown;
  private long lastPrinted = System.nanoTime();
  private volatile boolean pipeClosed;

  /** The descriptors are the numbers, 1 and 2, of the streams that are terminals. */
  Terminal(OutputStream outputStream, OutputStream errorStream, String descriptors) {
    this.errorStream = errorStream;
    showsStatus = descriptors.contains("2");
    out = new Stream(outputStream, descriptors.contains("1"));
    err = new PrintStream(new Stream(errorStream, showsStatus), true, UTF_8);
  }

  OutputStream out() {
    return out;
  }

  PrintStream err() {
    return err;
  }

  boolean showsStatus() {
    return showsStatus;
  }

  boolean isPipeClosed() {
    return pipeClosed;
  }

  /** Shows the line, unless something was printed a moment ago. */
  synchronized void showStatus(String line) throws IOException {
    if (System.nanoTime() - lastPrinted > QUIET_NANOS) {
      // Wrapping is off for the line, since a wrapped one could not be erased.
      errorStream.write((ERASE_LINE + "\033[?7l" + line + "\033[?7h").getBytes(UTF_8));
      statusIsShown = true;
    }
  }

  synchronized void hideStatus() throws IOException {
    lastPrinted = System.nanoTime();
    if (statusIsShown) {
      statusIsShown = false;
      errorStream.write(ERASE_LINE.getBytes(UTF_8));
    }
  }

  private final class Stream extends OutputStream {
    private final OutputStream target;
    private final boolean onScreen;

    Stream(OutputStream target, boolean onScreen) {
      this.target = target;
      this.onScreen = onScreen;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
      if (onScreen && length > 0) {
        hideStatus();
      }
      try {
        target.write(bytes, start, length);
      } catch (IOException e) {
        pipeClosed = "Broken pipe".equals(e.getMessage());
        throw e;
      }
    }
  }
}
