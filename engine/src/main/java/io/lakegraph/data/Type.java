package io.lakegraph.data;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The type of a value. Every type admits NULL.
 *
 * @param fields an ARRAY's element, a MAP's key and value, or a ROW's fields
 * @param graph for VERTEX, EDGE and PATH, the name of the graph; otherwise empty
 * @param labels for VERTEX, EDGE and PATH, the labels that a value can have
 */
public record Type(
    Kind kind, int precision, int scale, List<Field> fields, String graph, Set<String> labels) {
  public static final int MAX_DECIMAL_PRECISION = 38;

  public static final Type NULL = of(Kind.NULL);
  public static final Type BOOLEAN = of(Kind.BOOLEAN);
  public static final Type INT = of(Kind.INT);
  public static final Type BIGINT = of(Kind.BIGINT);
  public static final Type FLOAT = of(Kind.FLOAT);
  public static final Type DOUBLE = of(Kind.DOUBLE);
  public static final Type VARCHAR = of(Kind.VARCHAR);
  public static final Type BINARY = of(Kind.BINARY);
  public static final Type DATE = of(Kind.DATE);
  public static final Type TIME = of(Kind.TIME);
  public static final Type TIMESTAMP = of(Kind.TIMESTAMP);

  /** The type of a kind that has no parameters. */
  public static Type of(Kind kind) {
    return nested(kind, List.of());
  }

  public static Type decimal(int precision, int scale) {
    return new Type(Kind.DECIMAL, precision, scale, List.of(), "", Set.of());
  }

  public static Type array(Type element) {
    return nested(Kind.ARRAY, List.of(new Field("element", element)));
  }

  public static Type map(Type key, Type value) {
    return nested(Kind.MAP, List.of(new Field("key", key), new Field("value", value)));
  }

  public static Type row(List<Field> fields) {
    return nested(Kind.ROW, List.copyOf(fields));
  }

  /** A VERTEX, EDGE or PATH of a graph. */
  public static Type inGraph(Kind kind, String graph, Collection<String> labels) {
    return new Type(kind, 0, 0, List.of(), graph, Set.copyOf(labels));
  }

  private static Type nested(Kind kind, List<Field> fields) {
    return new Type(kind, 0, 0, fields, "", Set.of());
  }

  /** The type of an ARRAY's elements, or of a MAP's values. */
  public Type element() {
    return fields.get(fields.size() - 1).type();
  }

  /** The type of a MAP's keys. */
  public Type key() {
    return fields.get(0).type();
  }

  public Kind.Layout layout() {
    return kind.layout();
  }

  public boolean isInteger() {
    return kind == Kind.INT || kind == Kind.BIGINT;
  }

  public boolean isFloating() {
    return kind == Kind.FLOAT || kind == Kind.DOUBLE;
  }

  public boolean isNumeric() {
    return isInteger() || isFloating() || kind == Kind.DECIMAL;
  }

  public boolean isElement() {
    return kind == Kind.VERTEX || kind == Kind.EDGE;
  }

  /** Whether values hold references that mean something only within one statement. */
  public boolean refersToGraph() {
    return !graph.isEmpty() || fields.stream().anyMatch(field -> field.type().refersToGraph());
  }

  // Written out because a record's own methods are linked at first use, which slows a cold start.
  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof Type that
            && kind == that.kind
            && precision == that.precision
            && scale == that.scale
            && fields.equals(that.fields)
            && graph.equals(that.graph)
            && labels.equals(that.labels));
  }

  @Override
  public int hashCode() {
    return kind.name().hashCode() + 31 * precision + scale;
  }

  /** The type as a script spells it. */
  @Override
  public String toString() {
    return switch (kind) {
      case DECIMAL -> "DECIMAL(" + precision + ", " + scale + ")";
      case ARRAY -> "ARRAY<" + element() + ">";
      case MAP -> "MAP<" + key() + ", " + element() + ">";
      case ROW ->
          fields.stream().map(Field::toString).collect(Collectors.joining(", ", "ROW(", ")"));
      default -> kind.name();
    };
  }
}
