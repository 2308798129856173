package io.lakegraph.live;

import io.lakegraph.store.format.ByteReader;
import io.lakegraph.store.format.ByteWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Stores a list as its length and its items. */
final class Lists {
  private Lists() {}

  static <T> void write(List<T> items, ByteWriter out, Consumer<T> writer) {
    out.writeUnsigned(items.size());
    items.forEach(writer);
  }

  static <T> List<T> read(ByteReader in, Supplier<T> reader) {
    List<T> items = new ArrayList<>();
    for (int left = in.readCount(); left > 0; left--) {
      items.add(reader.get());
    }
    return items;
  }
}
