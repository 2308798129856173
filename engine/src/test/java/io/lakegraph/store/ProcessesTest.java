package io.lakegraph.store;

import static io.lakegraph.store.Graphs.KNOWS;
import static io.lakegraph.store.Graphs.PERSON;
import static io.lakegraph.store.Graphs.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.flow.Job;
import io.lakegraph.graph.Direction;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.store.disk.Folders;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads and writes a warehouse beside a real second process, and kills that process. */
class ProcessesTest {
  private static final int ROWS = 3_000;

  @TempDir Path folder;

  private Process child;
  private BufferedReader output;

  /** The second process. It either holds the graph's lock, or reloads the graph over and over. */
  public static void main(String[] arguments) throws IOException {
    Warehouse warehouse = Warehouse.open(Path.of(arguments[0]));
    if (arguments[1].equals("lock")) {
      try (Transaction transaction = warehouse.begin(Job.withDefaults())) {
        transaction.write("g", EdgeConflict.FAIL);
        System.out.println("locked");
        System.out.println(System.in.read());
      }
      return;
    }
    for (long load = Long.parseLong(arguments[1]); !System.out.checkError(); load++) {
      load(warehouse, load);
      System.out.println(load);
    }
  }

  /** Every row tells which load wrote it. */
  private static void load(Warehouse warehouse, long load) {
    Graphs.write(
        warehouse,
        EdgeConflict.FAIL,
        write -> {
          Graphs.feed(
              write,
              PERSON,
              true,
              LongStream.range(0, ROWS).mapToObj(i -> row(load + i, "" + load)).toList());
          Graphs.feed(
              write,
              KNOWS,
              true,
              LongStream.range(0, ROWS).mapToObj(i -> row(load, load + i, (double) load)).toList());
        });
  }

  private static long wholeLoad(WarehouseSnapshot snapshot) {
    GraphSnapshot graph = snapshot.graph("g");
    List<List<Object>> people = Graphs.scan(graph, PERSON, false);
    long load = Long.parseLong((String) people.get(0).get(1));
    assertThat(people).hasSize(ROWS).allMatch(person -> person.get(1).equals("" + load));
    assertThat(Graphs.scan(graph, KNOWS, false))
        .hasSize(ROWS)
        .allMatch(edge -> edge.get(2).equals((double) load));
    assertThat(graph.adjacency(0, Direction.OUT).size()).isEqualTo(ROWS);
    return load;
  }

  private void start(String task) throws IOException {
    child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                ProcessesTest.class.getName(),
                folder.toString(),
                task)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    output = child.inputReader(UTF_8);
  }

  /** Sends SIGKILL, and leaves what the process printed readable. */
  @AfterEach
  void kill() throws InterruptedException {
    child.toHandle().destroyForcibly();
    child.waitFor();
  }

  @Test
  void aKilledLoadLeavesTheOldGraphOrTheNew() throws Exception {
    load(Graphs.create(folder, Graphs.FRIENDS, 4), 0);
    Random random = new Random(3);
    for (int round = 1; round <= Integer.getInteger("kills", 5); round++) {
      start(round + "000");
      long acknowledged = Long.parseLong(output.readLine());
      awaitBlocksBeingWritten();
      TimeUnit.MICROSECONDS.sleep(random.nextInt(8_000));
      kill();
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        acknowledged = Long.parseLong(line);
      }
      try (WarehouseSnapshot snapshot = Warehouse.open(folder).snapshot()) {
        assertThat(wholeLoad(snapshot)).isBetween(acknowledged, acknowledged + 1);
      }
    }
    load(Warehouse.open(folder), 0);
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(file -> file.toString().endsWith(".sst")).count()).isLessThan(10);
    }
  }

  private void awaitBlocksBeingWritten() {
    Path incoming = Folders.list(folder.resolve("graphs")).get(0).resolve("incoming");
    while (child.isAlive() && !Files.exists(incoming)) {
      Thread.onSpinWait();
    }
  }

  @Test
  void readersSeeWholeSnapshotsBesideAWriter() throws IOException {
    load(Graphs.create(folder, Graphs.FRIENDS, 4), 0);
    try (WarehouseSnapshot unread = Warehouse.open(folder).snapshot()) {
      start("1");
      long latest = 0;
      while (latest < Integer.getInteger("loads", 30)) {
        assertThat(child.isAlive()).isTrue();
        try (WarehouseSnapshot snapshot = Warehouse.open(folder).snapshot()) {
          long load = wholeLoad(snapshot);
          assertThat(load).isGreaterThanOrEqualTo(latest);
          latest = load;
        }
      }
      assertThat(wholeLoad(unread)).isZero();
    }
  }

  @Test
  void aSecondWriterIsRefusedUntilTheFirstDies() throws Exception {
    Warehouse warehouse = Graphs.create(folder, Graphs.FRIENDS, 1);
    start("lock");
    assertThat(output.readLine()).isEqualTo("locked");
    assertThatThrownBy(() -> load(warehouse, 1))
        .hasMessageContaining("another writer is changing graph 'g' [WAREHOUSE_LOCKED]");
    Graphs.change(warehouse, transaction -> transaction.putEntry("table", "text"));
    kill();
    load(warehouse, 2);
    try (WarehouseSnapshot snapshot = warehouse.snapshot()) {
      assertThat(wholeLoad(snapshot)).isEqualTo(2);
      assertThat(snapshot.entries()).containsKey("table");
    }
  }
}
