package io.lakegraph.connectors.parquet;

import io.lakegraph.data.Type;
import java.util.List;

/**
 * How the values of a column, or of a part of one, are laid over Parquet's leaf columns. A value is
 * not NULL when the definition level of its first leaf reaches {@code definedAt}.
 */
sealed interface Shape {
  Type type();

  int definedAt();

  /** The leaves under this shape, in file order. */
  List<Leaf> leaves();

  /** A primitive, stored in the column chunk at {@code index} of each row group. */
  record Leaf(int index, Primitive primitive, int definedAt, int repetitionDepth) implements Shape {
    @Override
    public Type type() {
      return primitive.type();
    }

    @Override
    public List<Leaf> leaves() {
      return List.of(this);
    }
  }

  /** A ROW. */
  record Group(Type type, int definedAt, List<Shape> children) implements Shape {
    @Override
    public List<Leaf> leaves() {
      return children.stream().flatMap(child -> child.leaves().stream()).toList();
    }
  }

  /**
   * An ARRAY, or a MAP whose element is a key and a value. It is empty at exactly {@code
   * definedAt}, and each element after the first has the repetition level {@code depth}.
   */
  record Repeated(Type type, int definedAt, int depth, Shape element) implements Shape {
    @Override
    public List<Leaf> leaves() {
      return element.leaves();
    }
  }
}
