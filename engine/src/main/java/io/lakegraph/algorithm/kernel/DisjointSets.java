package io.lakegraph.algorithm.kernel;

import io.lakegraph.graph.table.Ints;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Union-find that threads may share without locks. A parent is never higher than its child, so a
 * set's root is its lowest number, and a stale read still finds an ancestor.
 */
final class DisjointSets {
  private static final VarHandle PARENT = MethodHandles.arrayElementVarHandle(int[].class);

  private final int[] parents;

  DisjointSets(int size) {
    parents = Ints.range(0, size);
  }

  int find(int member) {
    int at = member;
    int parent = parents[at];
    while (parent != parents[parent]) {
      int grandparent = parents[parent];
      parents[at] = grandparent;
      at = parent;
      parent = grandparent;
    }
    return parent;
  }

  /** Takes the first steps of many searches at once, so that their cache misses overlap. */
  void replaceByAncestors(int[] members) {
    for (int step = 0; step < 2; step++) {
      for (int i = 0; i < members.length; i++) {
        members[i] = parents[members[i]];
      }
    }
  }

  /** Returns false if the two were in one set already. */
  boolean join(int one, int other) {
    int first = find(one);
    int second = find(other);
    while (first != second) {
      int high = Math.max(first, second);
      int low = Math.min(first, second);
      if (PARENT.weakCompareAndSetPlain(parents, high, high, low)) {
        return true;
      }
      first = find((int) PARENT.getOpaque(parents, high));
      second = find(low);
    }
    return false;
  }

  /** The root of each member, valid until the next join. No other thread may be at work. */
  int[] roots() {
    for (int member = 0; member < parents.length; member++) {
      parents[member] = parents[parents[member]];
    }
    return parents;
  }
}
