package io.lakegraph.connectors.file;

import static io.lakegraph.connectors.file.FileTable.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.connector.TableDefinition;
import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileListingTest {
  private static final List<Field> NAME = List.of(new Field("file", Type.VARCHAR));

  @TempDir Path folder;

  @BeforeEach
  void writeFilesThatHoldTheirOwnNames() throws IOException {
    for (String name :
        List.of("a.csv", "b[1].txt", "x/c.csv", "x/y/d.csv", "_SUCCESS", ".crc", "_tmp/e.csv")) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), name);
    }
  }

  private List<Object> read(String path, String... options) {
    return FileTable.at(folder + "/" + path, NAME, options).read().stream()
        .map(row -> row.get(0))
        .toList();
  }

  @Test
  void aFolderGivesItsTreeWithoutHiddenFiles() {
    assertThat(read("")).containsExactly("a.csv", "b[1].txt", "x/c.csv", "x/y/d.csv");
    assertThat(read("", FileConnector.NAME_REGEX, "^[ad].*")).containsExactly("a.csv", "x/y/d.csv");
  }

  @Test
  void globsMatchEachFileOnce() {
    assertThat(read("*.csv")).containsExactly("a.csv");
    assertThat(read("?/*.{csv,txt}")).containsExactly("x/c.csv");
    assertThat(read("**/*.csv")).containsExactly("a.csv", "x/c.csv", "x/y/d.csv");
    assertThat(read("x/**")).containsExactly("x/c.csv", "x/y/d.csv");
    assertThat(read("b[1].txt")).containsExactly("b[1].txt");
  }

  @Test
  void aPathThatNamesNothingIsAnError() {
    assertThatThrownBy(() -> read("gone"))
        .hasMessageContainingAll("gone does not exist", "PATH_NOT_FOUND");
    assertThatThrownBy(() -> read("*.json")).hasMessageContaining("no file matches");
    assertThatThrownBy(() -> read("", FileConnector.NAME_REGEX, "^z"))
        .hasMessageContaining(FileConnector.NAME_REGEX);
  }

  @Test
  void aHudiTableIsNotReadAsFiles() throws IOException {
    Files.createDirectories(folder.resolve("x/.hoodie"));
    assertThatThrownBy(() -> read("x")).hasMessageContaining("type = 'hudi'");
  }

  @Test
  void theVersionFollowsTheFiles() throws IOException {
    FileTable table = FileTable.at(folder, NAME);
    String before = table.source().version();
    assertThat(table.source().version()).isEqualTo(before);
    Files.writeString(folder.resolve("a.csv"), "another row");
    assertThat(table.source().version()).isNotEqualTo(before);
  }

  @Test
  void aRelativePathIsPinnedToTheWorkingFolder() {
    TableDefinition pinned =
        new FileConnector().pinned(FileTable.at("data/*.csv", NAME).definition());
    assertThat(pinned.options().require(FileConnector.PATH))
        .isEqualTo("file:" + Path.of("data/*.csv").toAbsolutePath());
    assertThat(FileTable.at("file:" + folder + "/*.csv", NAME).read())
        .containsExactly(row("a.csv"));
  }
}
