package io.lakegraph.connectors.parquet;

import io.lakegraph.data.Vector;

/** Gives the values of one page in order. NULLs are not among them. */
interface ValueDecoder {
  Vector next(int count);
}
