package io.lakegraph.data;

/**
 * The family of a {@link Type}. Each constant names the vector class that holds its values, and its
 * comment the Java class of one boxed value.
 */
public enum Kind {
  /** The type of a bare NULL; it converts to every other. */
  NULL(Layout.LONG),
  /** 0 or 1; boxed as Boolean. */
  BOOLEAN(Layout.LONG),
  /** Within 32 bits; boxed as Long. */
  INT(Layout.LONG),
  /** Boxed as Long. */
  BIGINT(Layout.LONG),
  /** A double that a float can hold; boxed as Double. */
  FLOAT(Layout.DOUBLE),
  /** Boxed as Double. */
  DOUBLE(Layout.DOUBLE),
  /** A BigDecimal with exactly the type's scale. */
  DECIMAL(Layout.OBJECT),
  /** UTF-8; boxed as String. */
  VARCHAR(Layout.BYTES),
  /** Boxed as byte[]. */
  BINARY(Layout.BYTES),
  /** Days since 1970; boxed as LocalDate. */
  DATE(Layout.LONG),
  /** Microseconds since midnight; boxed as LocalTime. */
  TIME(Layout.LONG),
  /** Microseconds since 1970, in UTC; boxed as LocalDateTime. */
  TIMESTAMP(Layout.LONG),
  /** A List of boxed elements, which may be null. */
  ARRAY(Layout.OBJECT),
  /** A Map of boxed keys and values, in a fixed order. */
  MAP(Layout.OBJECT),
  /** A List with one boxed value for each field. */
  ROW(Layout.OBJECT),
  /** A vertex's number in the statement's snapshot of its graph; boxed as Long. */
  VERTEX(Layout.LONG),
  /** An edge's reference in the statement's snapshot of its graph; boxed as Long. */
  EDGE(Layout.LONG),
  /** A {@link GraphPath}. */
  PATH(Layout.OBJECT);

  /** Which subclass of {@link Vector} holds the values. */
  public enum Layout {
    LONG,
    DOUBLE,
    BYTES,
    OBJECT
  }

  private final Layout layout;

  Kind(Layout layout) {
    this.layout = layout;
  }

  public Layout layout() {
    return layout;
  }
}
