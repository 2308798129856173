package io.lakegraph.match;

import io.lakegraph.match.operator.Chain;

/** Rough times of the pattern operators, in nanoseconds. Only their ratios matter. */
final class Costs {
  /** Making one row of a batch. */
  static final double ROW = 5;

  /** Finding one vertex's list, which is seldom in the cache. */
  static final double VISIT = 15;

  /** Reading one entry of a list, and one slot of an array for it. */
  static final double PROBE = 2;

  /** One step of a search in a sorted list. */
  static final double SEARCH = 8;

  /** One condition on one row. */
  static final double CONDITION = 5;

  /** Putting one row in a hash table, or finding it there. */
  static final double HASH = 40;

  /** Extending one path in a path search. */
  static final double PATH = 30;

  private Costs() {}

  /**
   * Closing a chain by the cheapest of the ways that its operator chooses from.
   *
   * @param runs how often the anchor changes
   * @param degrees those of the chain's hops but the last, then the anchor's degree
   */
  static double closing(Chain chain, double rows, double runs, double[] degrees) {
    int length = degrees.length;
    double anchorDegree = degrees[length - 1];
    double shallowIndex = runs * anchorDegree * PROBE;
    if (length == 1) {
      double search = rows * SEARCH * Math.log(2 + anchorDegree);
      return runs * VISIT + Math.min(search, shallowIndex + rows * PROBE);
    }
    double nears = length == 3 ? rows * degrees[0] : rows;
    double nearDegree = degrees[length - 2];
    double farDegree = chain.hops().get(length - 2).reversed().averageDegree();
    double intersecting = nears * (VISIT + Math.min(nearDegree, anchorDegree) * SEARCH);
    double shallow = shallowIndex + nears * (VISIT + nearDegree * PROBE);
    double deep = runs * anchorDegree * (VISIT + 2 * farDegree * PROBE) + nears * PROBE;
    return (runs + (length == 3 ? rows : 0)) * VISIT
        + Math.min(intersecting, Math.min(shallow, deep));
  }
}
