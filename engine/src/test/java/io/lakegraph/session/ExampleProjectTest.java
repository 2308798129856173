package io.lakegraph.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example project's program, compiled against the API and run in a JVM of its own. */
class ExampleProjectTest {
  @Test
  void printsWhatItFindsInTheRing(@TempDir Path folder) throws Exception {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Process program =
        new ProcessBuilder(
                java.toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "../examples/java/src/main/java/example/Friends.java",
                folder.toString())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(program.getInputStream().readAllBytes(), UTF_8).lines())
        .containsExactly("two hops from 4: person 1", "knows 0: person 4");
    assertThat(program.waitFor()).isZero();
  }
}
