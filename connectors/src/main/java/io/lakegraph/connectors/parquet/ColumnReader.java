package io.lakegraph.connectors.parquet;

import io.lakegraph.data.Vector;
import java.io.IOException;

/** Gives one column's rows in order. */
interface ColumnReader {
  /** How many rows, at least one, the next read may ask for. */
  int available() throws IOException;

  Vector read(int rows) throws IOException;
}
