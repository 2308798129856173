package io.lakegraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegraph.cli.Command.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the {@code sql} blocks of each page, in one session with a fresh warehouse. A {@code csv}
 * block right after one is what its last statement prints, in any order unless it has ORDER BY.
 */
class DocsTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("(?ms)^```sql\\n(.*?)^```\\n(?:\\s*^```csv\\n(.*?)^```$)?");
  private static final String MARK = "end_of_block\n0\n";

  @TempDir Path folder;

  private record Example(String sql, @Nullable String csv) {}

  @TestFactory
  List<DynamicTest> everyExampleRunsAndPrintsWhatItsPageShows() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    try (Stream<Path> top = Files.list(Command.REPOSITORY);
        Stream<Path> docs = Files.list(Command.REPOSITORY.resolve("docs"))) {
      for (Path page :
          Stream.concat(top, docs)
              .filter(path -> path.toString().endsWith(".md"))
              .sorted()
              .toList()) {
        List<Example> examples =
            EXAMPLE
                .matcher(Files.readString(page))
                .results()
                .map(found -> new Example(found.group(1), found.group(2)))
                .toList();
        String name = page.getFileName().toString();
        if (!examples.isEmpty()) {
          tests.add(DynamicTest.dynamicTest(name, () -> check(name, examples)));
        }
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  private void check(String page, List<Example> examples) throws Exception {
    Path scratch = Files.createDirectory(folder.resolve(page));

    String script =
        examples.stream()
            .map(example -> example.sql() + ";SELECT 0 AS end_of_block;\n")
            .collect(Collectors.joining());
    Outcome outcome =
        new Command(scratch)
            .withExamples()
            .run(script, "run", "--format", "csv", "--set", "out=" + scratch.resolve("out"), "-");
    assertThat(outcome.status()).as("%s: %s", page, outcome.err()).isZero();
    String[] outputs = outcome.out().split(MARK, -1);
    for (int i = 0; i < examples.size(); i++) {
      Example example = examples.get(i);
      if (example.csv() != null) {
        List<String> expected = example.csv().lines().toList();
        List<String> printed = outputs[i].lines().toList();
        List<String> last =
            printed.subList(Math.max(0, printed.lastIndexOf(expected.get(0))), printed.size());
        if (example.sql().toUpperCase(Locale.ROOT).contains("ORDER BY")) {
          assertThat(last).as("%s: %s", page, example.sql()).isEqualTo(expected);
        } else {
          assertThat(last)
              .as("%s: %s", page, example.sql())
              .containsExactlyInAnyOrderElementsOf(expected);
        }
      }
    }
  }
}
