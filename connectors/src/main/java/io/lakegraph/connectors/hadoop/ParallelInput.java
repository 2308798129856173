package io.lakegraph.connectors.hadoop;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Hides a remote file's latency. Ranges that were announced are fetched ahead of their reader, all
 * at once, and a long read is fetched as several blocks side by side.
 */
final class ParallelInput implements RandomInput {
  static final int BLOCK_BYTES = 1 << 20;

  private static final int MOST_BLOCKS_AHEAD = 8;

  /** Shared among a file's ranges, though each range has at least one. */
  private static final int BLOCKS_AHEAD_IN_FILE = 32;

  private static final ThreadPoolExecutor FETCHERS = fetchers(32);

  private final RandomInput remote;
  private final NavigableMap<Long, Range> announced = new TreeMap<>();
  private volatile boolean closed;

  ParallelInput(RandomInput remote) {
    this.remote = remote;
  }

  private static ThreadPoolExecutor fetchers(int count) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            count,
            count,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> {
              Thread thread = new Thread(task, "lakegraph-fetch");
              thread.setDaemon(true);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  @Override
  public synchronized void willRead(long start, long end) {
    if (start < end && !announced.containsKey(start)) {
      Range range = new Range(start, end);
      announced.put(start, range);
      range.request(start, blocksAhead());
    }
  }

  private synchronized int blocksAhead() {
    int share = BLOCKS_AHEAD_IN_FILE / Math.max(1, announced.size());
    return Math.max(1, Math.min(MOST_BLOCKS_AHEAD, share));
  }

  private synchronized @Nullable Range announcedAround(long position, int length) {
    Map.Entry<Long, Range> before = announced.floorEntry(position);
    return before != null && position + length <= before.getValue().end ? before.getValue() : null;
  }

  @Override
  public void readFully(long position, byte[] target, int length) throws IOException {
    Range range = announcedAround(position, length);
    if (range != null) {
      range.read(position, target, length, blocksAhead());
    } else if (length <= BLOCK_BYTES) {
      remote.readFully(position, target, length);
    } else {
      new Range(position, position + length).read(position, target, length, MOST_BLOCKS_AHEAD);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    announced.clear();
    remote.close();
  }

  /** The blocks of a range, by position, from where its reader is to a little further on. */
  private final class Range {
    private final long start;
    private final long end;
    private final NavigableMap<Long, Future<byte[]>> blocks = new TreeMap<>();
    private long unrequested;

    Range(long start, long end) {
      this.start = start;
      this.end = end;
      this.unrequested = start;
    }

    void read(long position, byte[] target, int length, int ahead) throws IOException {
      dropBefore(blockAt(position));
      for (int done = 0; done < length; ) {
        long block = blockAt(position + done);
        int offset = (int) (position + done - block);
        int count = Math.min(length - done, BLOCK_BYTES - offset);
        Future<byte[]> fetch = advance(block, ahead);
        if (fetch == null) {
          // The reader has gone back, as it does for a dictionary.
          System.arraycopy(remote.read(position + done, count), 0, target, done, count);
        } else {
          System.arraycopy(await(fetch), offset, target, done, count);
        }
        done += count;
      }
    }

    private long blockAt(long position) {
      return position - (position - start) % BLOCK_BYTES;
    }

    /** Requests the blocks from this one on, and returns it unless it was passed before. */
    private synchronized @Nullable Future<byte[]> advance(long block, int ahead) {
      request(block, ahead);
      return blocks.get(block);
    }

    synchronized void request(long block, int ahead) {
      long limit = Math.min(end, block + (long) ahead * BLOCK_BYTES);
      for (unrequested = Math.max(unrequested, block);
          unrequested < limit;
          unrequested += BLOCK_BYTES) {
        long from = unrequested;
        int length = (int) Math.min(BLOCK_BYTES, end - from);
        blocks.put(from, FETCHERS.submit(() -> fetch(from, length)));
      }
    }

    private synchronized void dropBefore(long block) {
      blocks.headMap(block).clear();
    }
  }

  private byte[] fetch(long position, int length) throws IOException {
    if (closed) {
      throw new IOException("the file is closed");
    }
    return remote.read(position, length);
  }

  private static byte[] await(Future<byte[]> fetch) throws IOException {
    try {
      return fetch.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the read was interrupted");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    }
  }
}
