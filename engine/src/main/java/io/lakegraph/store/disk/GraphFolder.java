package io.lakegraph.store.disk;

import io.lakegraph.error.LakegraphException;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The folder of one graph's database, and the read-only handle that a process keeps on it while it
 * has snapshots open. A handle sees the segments that were there when it was opened.
 */
public final class GraphFolder {
  private static final int OPEN_ATTEMPTS = 40;
  private static final long NANOS_BETWEEN_ATTEMPTS = 10_000_000;

  private final Path path;
  private long nextSegment;
  private @Nullable Handle current;

  private static final class Handle {
    private final Database database;
    private final long nextSegment;
    private int users = 1;

    Handle(Database database, long nextSegment) {
      this.database = database;
      this.nextSegment = nextSegment;
    }
  }

  public GraphFolder(Path path) {
    this.path = path;
  }

  public Path path() {
    return path;
  }

  public String name() {
    return String.valueOf(path.getFileName());
  }

  /** Tells that segments below this id are committed. */
  public synchronized void committedBelow(long segment) {
    nextSegment = Math.max(nextSegment, segment);
  }

  <T> T read(long segment, Function<Database, T> reader) {
    Handle handle = acquire(segment);
    try {
      return reader.apply(handle.database);
    } finally {
      release(handle);
    }
  }

  /** Closes the handle once no read uses it. The next read opens another. */
  public synchronized void closeHandle() {
    if (current != null) {
      release(current);
      current = null;
    }
  }

  private synchronized Handle acquire(long segment) {
    Handle handle = current;
    if (handle == null || segment >= handle.nextSegment) {
      closeHandle();
      handle = new Handle(open(), nextSegment);
      current = handle;
    }
    handle.users++;
    return handle;
  }

  private synchronized void release(Handle handle) {
    if (--handle.users == 0) {
      handle.database.close();
    }
  }

  /** A writer in another process may remove a file between its being listed and opened. */
  private Database open() {
    RocksLibrary.load();
    for (int attempt = 1; ; attempt++) {
      try {
        return Database.openToRead(path);
      } catch (LakegraphException e) {
        if (attempt == OPEN_ATTEMPTS) {
          throw e;
        }
        LockSupport.parkNanos(NANOS_BETWEEN_ATTEMPTS);
      }
    }
  }
}
