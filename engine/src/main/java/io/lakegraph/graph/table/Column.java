package io.lakegraph.graph.table;

import io.lakegraph.data.Type;

/**
 * A column of a {@link Table}. Its id outlives changes to the other columns and is never reused.
 */
public record Column(int id, String name, Type type) {}
