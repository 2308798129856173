package io.lakegraph.bind;

import io.lakegraph.data.Type;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.plan.Plans;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A column or variable that a query can name.
 *
 * @param overlay for a vertex or edge, the properties that LET has given it, by lower-case name
 * @param direction for an edge, which way the pattern walked it, while that is known
 */
record Column(
    @Nullable String qualifier,
    String name,
    Symbol symbol,
    Reach reach,
    Map<String, Symbol> overlay,
    @Nullable Expr direction) {
  /** How a column can be asked for. */
  enum Reach {
    ANY,
    /** Not by {@code *}: a table's bookkeeping column. */
    BY_NAME,
    /** Only through its table: one side of a USING column. */
    BY_TABLE
  }

  static Column of(String name, Symbol symbol) {
    return new Column(null, name, symbol, Reach.ANY, Map.of(), null);
  }

  Type type() {
    return symbol.type();
  }

  Column named(@Nullable String newQualifier, String newName) {
    return new Column(newQualifier, newName, symbol, reach, overlay, direction);
  }

  Column reached(Reach newReach) {
    return new Column(qualifier, name, symbol, newReach, overlay, direction);
  }

  Column walked(Expr newDirection) {
    return new Column(qualifier, name, symbol, reach, overlay, newDirection);
  }

  Column withProperty(String key, Symbol value) {
    Map<String, Symbol> properties = new LinkedHashMap<>(overlay);
    properties.put(key, value);
    return new Column(qualifier, name, symbol, reach, properties, direction);
  }

  /** The same column where other symbols hold its values. */
  Column moved(UnaryOperator<Symbol> move) {
    Map<String, Symbol> properties = new LinkedHashMap<>();
    overlay.forEach((key, value) -> properties.put(key, move.apply(value)));
    return new Column(
        qualifier,
        name,
        move.apply(symbol),
        reach,
        properties,
        direction instanceof Literal ? direction : null);
  }

  /** Its own symbol and those of its overlay. */
  List<Symbol> symbols() {
    return Plans.concat(List.of(symbol), overlay.values());
  }

  @Override
  public String toString() {
    return qualifier == null ? name : qualifier + "." + name;
  }
}
