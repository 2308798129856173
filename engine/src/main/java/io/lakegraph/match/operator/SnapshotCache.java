package io.lakegraph.match.operator;

import io.lakegraph.graph.GraphSnapshot;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Values that are derived from a snapshot once, and go when it does. They may not refer to it. */
public final class SnapshotCache<T> {
  private final Map<GraphSnapshot, Map<String, T>> values = new WeakHashMap<>();

  /** Threads that ask for the same value wait for the one that derives it. */
  public T get(GraphSnapshot graph, String key, Supplier<T> derive) {
    Map<String, T> known;
    synchronized (values) {
      known = values.computeIfAbsent(graph, unused -> new ConcurrentHashMap<>());
    }
    return known.computeIfAbsent(key, unused -> derive.get());
  }
}
