package io.lakegraph.store;

/**
 * What an INSERT does where an earlier statement stored edges of the same label with the same ends
 * and TIMESTAMP. It does not concern labels with an ID column.
 */
public enum EdgeConflict {
  /** Edges that are stored already change nothing, and different ones are an error. */
  FAIL,
  /** The new edges take the place of the stored ones. */
  REPLACE,
  /** The new edges are added, even if they equal stored ones. */
  APPEND
}
