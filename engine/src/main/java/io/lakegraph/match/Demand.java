package io.lakegraph.match;

/** How much a query needs to know of the matches that agree in all the columns it reads. */
enum Demand {
  /** A row for each. */
  ROWS,
  /** Their number: rows may carry a weight. */
  COUNTS,
  /** That there is one. */
  EXISTENCE
}
