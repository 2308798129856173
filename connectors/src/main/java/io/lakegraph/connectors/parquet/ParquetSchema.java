package io.lakegraph.connectors.parquet;

import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** A footer's flattened schema as typed columns, with the older layouts of lists and maps. */
final class ParquetSchema {
  private static final int DEEPEST_NESTING = 200;

  private final List<Field> fields = new ArrayList<>();
  private final List<Shape> shapes = new ArrayList<>();
  private int leafCount;

  private record Node(SchemaElement element, List<Node> children) {
    String name() {
      return element.getName();
    }

    boolean is(FieldRepetitionType repetition) {
      return element.getRepetition_type() == repetition;
    }
  }

  ParquetSchema(List<SchemaElement> elements) {
    for (Node column : tree(elements.iterator(), 0).children()) {
      Shape shape = field(column, 0, 0);
      shapes.add(shape);
      fields.add(new Field(column.name(), shape.type()));
    }
  }

  List<Field> fields() {
    return Collections.unmodifiableList(fields);
  }

  @Nullable Shape find(String name) {
    int index = Field.indexOf(fields, name);
    return index < 0 ? null : shapes.get(index);
  }

  private static Node tree(Iterator<SchemaElement> elements, int nesting) {
    if (nesting > DEEPEST_NESTING) {
      throw ParquetFile.unsupported("nesting deeper than " + DEEPEST_NESTING + " levels");
    }
    SchemaElement element = elements.next();
    List<Node> children = new ArrayList<>();
    for (int i = 0; i < element.getNum_children(); i++) {
      children.add(tree(elements, nesting + 1));
    }
    return new Node(element, children);
  }

  /** The levels are those of the field's parent. */
  private Shape field(Node node, int defined, int depth) {
    if (node.is(FieldRepetitionType.REPEATED)) {
      return array(defined, depth, value(node, defined + 1, depth + 1));
    }
    return value(node, node.is(FieldRepetitionType.OPTIONAL) ? defined + 1 : defined, depth);
  }

  /** The levels already count the node's own repetition. */
  private Shape value(Node node, int defined, int depth) {
    if (node.children().isEmpty()) {
      return new Shape.Leaf(leafCount++, Primitive.of(node.element()), defined, depth);
    }
    Node repeated = node.children().get(0);
    if (node.children().size() == 1 && repeated.is(FieldRepetitionType.REPEATED)) {
      if (isMap(node.element()) && repeated.children().size() == 2) {
        Shape entry = group(repeated, defined + 1, depth + 1);
        Type type = Type.map(entry.type().key(), entry.type().element());
        return new Shape.Repeated(type, defined, depth + 1, entry);
      }
      if (isList(node.element())) {
        Shape element =
            isElementItself(repeated, node)
                ? value(repeated, defined + 1, depth + 1)
                : field(repeated.children().get(0), defined + 1, depth + 1);
        return array(defined, depth, element);
      }
    }
    return group(node, defined, depth);
  }

  private Shape group(Node node, int defined, int depth) {
    List<Shape> children = new ArrayList<>();
    List<Field> parts = new ArrayList<>();
    for (Node child : node.children()) {
      Shape shape = field(child, defined, depth);
      children.add(shape);
      parts.add(new Field(child.name(), shape.type()));
    }
    return new Shape.Group(Type.row(parts), defined, children);
  }

  private static Shape array(int defined, int depth, Shape element) {
    return new Shape.Repeated(Type.array(element.type()), defined, depth + 1, element);
  }

  /** Tells the two-level lists of Avro and Thrift writers from the standard three levels. */
  private static boolean isElementItself(Node repeated, Node list) {
    return repeated.children().size() != 1
        || repeated.children().get(0).is(FieldRepetitionType.REPEATED)
        || repeated.name().equals("array")
        || repeated.name().equals(list.name() + "_tuple");
  }

  private static boolean isList(SchemaElement element) {
    return element.getConverted_type() == ConvertedType.LIST
        || (element.isSetLogicalType() && element.getLogicalType().isSetLIST());
  }

  private static boolean isMap(SchemaElement element) {
    return element.getConverted_type() == ConvertedType.MAP
        || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE
        || (element.isSetLogicalType() && element.getLogicalType().isSetMAP());
  }
}
