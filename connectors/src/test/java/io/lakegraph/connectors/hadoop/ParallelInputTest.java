package io.lakegraph.connectors.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParallelInputTest {
  private static final int BLOCK = ParallelInput.BLOCK_BYTES;

  @TempDir Path folder;
  private final byte[] bytes = new byte[11 * BLOCK + 5];
  private final Random random = new Random(3);
  private Location file;

  @BeforeEach
  void write() throws IOException {
    random.nextBytes(bytes);
    file = Location.of(Files.write(folder.resolve("bytes"), bytes));
  }

  private void check(RandomInput input, int position, int length) throws IOException {
    byte[] read = input.read(position, length);
    assertThat(Arrays.mismatch(read, 0, length, bytes, position, position + length)).isEqualTo(-1);
  }

  @Test
  void readsInAnyOrderGiveTheBytesOfTheFile() throws IOException {
    for (int round = 0; round < 20; round++) {
      try (RandomInput input = new ParallelInput(file.open())) {
        input.willRead(random.nextInt(BLOCK), 4 * BLOCK + 1);
        input.willRead(4 * BLOCK + 1, bytes.length);
        for (int read = 0; read < 10; read++) {
          int position = random.nextInt(bytes.length);
          check(input, position, random.nextInt(Math.min(3 * BLOCK, bytes.length - position)));
        }
      }
    }
  }

  @Test
  void announcedRangesAndTheBlocksOfALongReadAreFetchedAtOnce() throws IOException {
    try (RandomInput input = new ParallelInput(answeringOnlyTogether(3))) {
      for (int start = 0; start < 300; start += 100) {
        input.willRead(start, start + 100);
      }
      check(input, 10, 50);
    }
    try (RandomInput input = new ParallelInput(answeringOnlyTogether(4))) {
      check(input, 7, 4 * BLOCK);
    }
  }

  private RandomInput answeringOnlyTogether(int reads) throws IOException {
    RandomInput local = file.open();
    CountDownLatch arrivals = new CountDownLatch(reads);
    return new RandomInput() {
      @Override
      public void readFully(long position, byte[] target, int length) throws IOException {
        arrivals.countDown();
        try {
          assertThat(arrivals.await(1, TimeUnit.MINUTES)).isTrue();
        } catch (InterruptedException e) {
          throw new InterruptedIOException(e.toString());
        }
        local.readFully(position, target, length);
      }

      @Override
      public void close() throws IOException {
        local.close();
      }
    };
  }
}
