package io.lakegraph.connectors.text;

import io.lakegraph.data.Batch;
import java.io.IOException;

/** Renders rows as lines of text. For one thread. */
public interface RowFormatter {
  /** Writes what comes before the first row, if anything does. */
  default void start(TextOutput out) throws IOException {}

  void write(Batch batch, TextOutput out) throws IOException;

  /** Writes what comes after the last row, if anything does. */
  default void finish(TextOutput out) throws IOException {}
}
