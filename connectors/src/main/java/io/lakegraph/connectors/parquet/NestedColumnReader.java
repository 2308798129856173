package io.lakegraph.connectors.parquet;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.Kind;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Assembles arrays, maps and rows from the levels and values of their leaf columns. */
final class NestedColumnReader implements ColumnReader {
  private final Shape shape;
  private final IdentityHashMap<Shape, Cursor[]> cursorsUnder = new IdentityHashMap<>();

  NestedColumnReader(Shape shape, List<PageReader> leaves, long firstRow) throws IOException {
    this.shape = shape;
    Map<Integer, Cursor> byLeaf = new HashMap<>();
    for (PageReader pages : leaves) {
      Cursor cursor = new Cursor(pages);
      cursor.skipRows(firstRow - pages.firstRow());
      byLeaf.put(pages.leaf().index(), cursor);
    }
    register(shape, byLeaf);
  }

  private void register(Shape part, Map<Integer, Cursor> byLeaf) {
    cursorsUnder.put(
        part, part.leaves().stream().map(leaf -> byLeaf.get(leaf.index())).toArray(Cursor[]::new));
    if (part instanceof Shape.Group group) {
      group.children().forEach(child -> register(child, byLeaf));
    } else if (part instanceof Shape.Repeated repeated) {
      register(repeated.element(), byLeaf);
    }
  }

  @Override
  public int available() {
    return Integer.MAX_VALUE;
  }

  @Override
  public Vector read(int rows) throws IOException {
    VectorBuilder out = new VectorBuilder(shape.type(), rows);
    for (int row = 0; row < rows; row++) {
      out.add(value(shape));
    }
    return out.build();
  }

  private @Nullable Object value(Shape part) throws IOException {
    Cursor[] cursors = requireNonNull(cursorsUnder.get(part));
    int definition = cursors[0].definition();
    if (part instanceof Shape.Leaf) {
      return cursors[0].take();
    }
    if (definition < part.definedAt()) {
      skipEntry(cursors);
      return null;
    }
    List<@Nullable Object> values = new ArrayList<>();
    if (part instanceof Shape.Group group) {
      for (Shape child : group.children()) {
        values.add(value(child));
      }
    } else if (definition == part.definedAt()) {
      skipEntry(cursors);
    } else {
      Shape.Repeated repeated = (Shape.Repeated) part;
      do {
        values.add(value(repeated.element()));
      } while (cursors[0].repetition() == repeated.depth());
    }
    return part.type().kind() == Kind.MAP ? toMap(values) : values;
  }

  private static void skipEntry(Cursor[] cursors) throws IOException {
    for (Cursor cursor : cursors) {
      cursor.take();
    }
  }

  private static Map<@Nullable Object, @Nullable Object> toMap(List<@Nullable Object> entries) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (Object entry : entries) {
      List<?> pair = (List<?>) requireNonNull(entry);
      map.put(pair.get(0), pair.get(1));
    }
    return map;
  }

  /** Stands at one entry of a leaf column. */
  private static final class Cursor {
    private final PageReader pages;
    private int[] repetitions = {};
    private int[] definitions = {};
    private Vector values;
    private int entry;
    private int nextValue;

    Cursor(PageReader pages) throws IOException {
      this.pages = pages;
      this.values = Vector.of(pages.leaf().type(), List.of());
      loadPage();
    }

    int definition() {
      return definitions[entry];
    }

    /** After the last entry, the level that starts a row. */
    int repetition() {
      return entry < repetitions.length ? repetitions[entry] : 0;
    }

    @Nullable Object take() throws IOException {
      Object value =
          definitions[entry++] == pages.leaf().definedAt() ? values.get(nextValue++) : null;
      if (entry == definitions.length) {
        loadPage();
      }
      return value;
    }

    void skipRows(long rows) throws IOException {
      for (long row = 0; row < rows; row++) {
        do {
          take();
        } while (repetition() != 0);
      }
    }

    private void loadPage() throws IOException {
      PageReader.Page page = pages.next();
      if (page == null) {
        return;
      }
      repetitions = new int[page.entries()];
      definitions = new int[page.entries()];
      page.repetitions().read(repetitions, repetitions.length);
      page.definitions().read(definitions, definitions.length);
      int present = 0;
      for (int definition : definitions) {
        present += definition == pages.leaf().definedAt() ? 1 : 0;
      }
      values = page.values().next(present);
      entry = 0;
      nextValue = 0;
    }
  }
}
