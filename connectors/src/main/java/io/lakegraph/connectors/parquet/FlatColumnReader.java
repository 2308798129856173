package io.lakegraph.connectors.parquet;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.Vector;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a column of primitives, whose rows are its pages' entries. */
final class FlatColumnReader implements ColumnReader {
  private final PageReader pages;
  private PageReader.@Nullable Page page;
  private int leftInPage;

  FlatColumnReader(PageReader pages, long firstRow) throws IOException {
    this.pages = pages;
    for (long unwanted = firstRow - pages.firstRow(); unwanted > 0; ) {
      unwanted -= read((int) Math.min(unwanted, available())).size();
    }
  }

  @Override
  public int available() throws IOException {
    if (leftInPage == 0) {
      page = pages.next();
      if (page == null) {
        throw ParquetFile.damaged("a column has fewer rows than its row group");
      }
      leftInPage = page.entries();
    }
    return leftInPage;
  }

  @Override
  public Vector read(int rows) {
    PageReader.Page current = requireNonNull(page);
    int definedAt = pages.leaf().definedAt();
    leftInPage -= rows;
    if (current.definitions().skipRunOf(definedAt, rows)) {
      return current.values().next(rows);
    }
    int[] sources = new int[rows];
    current.definitions().read(sources, rows);
    int present = 0;
    for (int row = 0; row < rows; row++) {
      sources[row] = sources[row] == definedAt ? present++ : -1;
    }
    Vector values = current.values().next(present);
    return present == rows ? values : values.gatherOrNull(sources, rows);
  }
}
