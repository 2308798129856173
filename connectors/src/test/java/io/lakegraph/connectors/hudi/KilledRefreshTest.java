package io.lakegraph.connectors.hudi;

import static io.lakegraph.connectors.hudi.TestTable.ID_TS_V;
import static io.lakegraph.connectors.hudi.TestTable.MERGE_ON_READ;
import static io.lakegraph.connectors.hudi.TestTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills a process that does nothing but refresh, and checks what the next one finds. */
class KilledRefreshTest {
  private static final int COMMITS = 5;
  private static final int KILLS = Integer.getInteger("refresh.kills", 3);

  @TempDir Path folder;

  @Test
  void theNextRefreshEndsRight() throws IOException, InterruptedException {
    Random random = new Random(1);
    TestTable table = new TestTable(folder.resolve("t"), ID_TS_V, MERGE_ON_READ);
    for (int commit = 0; commit < COMMITS; commit++) {
      table.upsertAll(
          random
              .longs(40, 0, 100)
              .distinct()
              .mapToObj(id -> row(id, 1L, random.nextLong(100)))
              .toList());
    }
    try (LiveSession session = new LiveSession(folder.resolve("warehouse"))) {
      session.run(
          LiveSession.table("t", folder.resolve("t"))
              + "CREATE GRAPH g (VERTEX n USING t WITH ID(id), EDGE e USING t WITH ID(id, v))");
    }
    Files.createDirectory(folder.resolve("held"));
    for (int kill = 0; kill < KILLS; kill++) {
      killAfter(random.nextInt(400));
      try (LiveSession session = new LiveSession(folder.resolve("warehouse"))) {
        session.assertSame("SELECT * FROM g.n", "SELECT * FROM t");
        session.assertSame("SELECT * FROM g.e", "SELECT * FROM t");
        assertThat(session.run("REFRESH GRAPH g")).isEqualTo("g: up to date");
      }
    }
  }

  private void killAfter(int millis) throws IOException, InterruptedException {
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Refresher.class.getName(),
                folder.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      assertThat(child.getInputStream().read()).isEqualTo('!');
      assertThat(child.waitFor(millis, TimeUnit.MILLISECONDS)).isFalse();
    } finally {
      child.destroyForcibly().waitFor();
    }
  }

  /** Completes the table's commits one by one, takes them back, and so on for ever. */
  static final class Refresher {
    private Refresher() {}

    public static void main(String[] arguments) throws IOException {
      Path folder = Path.of(arguments[0]);
      Path timeline = folder.resolve("t/.hoodie/timeline");
      Path held = folder.resolve("held");
      try (LiveSession session = new LiveSession(folder.resolve("warehouse"))) {
        while (true) {
          List<Path> completed = TestTable.files(timeline, "\\d.*\\.deltacommit");
          for (Path commit : completed.subList(1, completed.size())) {
            Files.move(commit, held.resolve(commit.getFileName()));
          }
          session.run("REFRESH GRAPH g");
          for (Path commit : TestTable.files(held, ".*")) {
            Files.move(commit, timeline.resolve(commit.getFileName()));
            session.run("REFRESH GRAPH g");
            System.out.print('!');
            System.out.flush();
          }
        }
      }
    }
  }
}
