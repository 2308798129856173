package io.lakegraph.graph;

/** Which way an edge is walked. */
public enum Direction {
  OUT,
  IN,
  /** Either way; a self-loop is walked once. */
  BOTH;

  public Direction reversed() {
    return this == BOTH ? BOTH : this == OUT ? IN : OUT;
  }
}
