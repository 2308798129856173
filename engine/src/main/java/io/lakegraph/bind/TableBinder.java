package io.lakegraph.bind;

import io.lakegraph.catalog.Connectors;
import io.lakegraph.catalog.Definition;
import io.lakegraph.catalog.Definition.ExternalTable;
import io.lakegraph.catalog.Definition.Section;
import io.lakegraph.catalog.GraphSchemas;
import io.lakegraph.connector.TableDefinition;
import io.lakegraph.connector.TableSource;
import io.lakegraph.data.Field;
import io.lakegraph.data.Kind;
import io.lakegraph.data.Type;
import io.lakegraph.data.ValueText;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.Hints;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Cast;
import io.lakegraph.expr.Casts;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Literal;
import io.lakegraph.expr.Symbol;
import io.lakegraph.graph.GraphSnapshot;
import io.lakegraph.graph.IndexedTable;
import io.lakegraph.graph.Label;
import io.lakegraph.graph.LabelScan;
import io.lakegraph.plan.Plans;
import io.lakegraph.plan.TableScan;
import io.lakegraph.sql.Expression;
import io.lakegraph.sql.Name;
import io.lakegraph.sql.Relation;
import io.lakegraph.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Binds a name in FROM: a WITH query, a table, a view, or a label as a table, in that order. */
final class TableBinder {
  private static final int MAX_VIEW_DEPTH = 100;

  private TableBinder() {}

  /** A label of a graph. */
  record GraphLabel(String graph, Label label) {}

  static Rows bind(Context context, Relation.Table table) {
    List<Name> name = table.name();
    Name own = name.get(name.size() - 1);
    return Errors.at(
            name.get(0).at(),
            () -> table.asOf() == null ? current(context, name) : past(context, name, table.asOf()))
        .as(own, List.of());
  }

  private static Rows current(Context context, List<Name> name) {
    Supplier<Rows> query = name.size() == 1 ? context.queries().get(name.get(0).key()) : null;
    if (query != null) {
      return query.get();
    }
    Definition definition = definition(context, name);
    if (definition instanceof ExternalTable external) {
      return indexed(
          context,
          name,
          scan(
              context,
              external,
              context.environment().source(context.namespace().relationKey(name), external.table()),
              false));
    }
    if (definition instanceof Definition.View view) {
      return indexed(context, name, view(context, context.namespace().key(name), view));
    }
    GraphLabel found = label(context, name);
    return Rows.of(labelScan(context.environment().graph(found.graph()), found.label(), false));
  }

  private static Rows indexed(Context context, List<Name> name, Rows rows) {
    List<IndexedTable.Copy> copies =
        context.offersGraphs()
            ? context.environment().copiesOf(context.namespace().relationKey(name))
            : List.of();
    if (copies.isEmpty()) {
      return rows;
    }
    List<Symbol> shown = rows.shown().stream().map(Column::symbol).toList();
    List<Symbol> outputs = rows.plan().outputs();
    return rows.withPlan(
        new IndexedTable(
            rows.plan(), outputs, outputs.stream().map(shown::indexOf).toList(), copies));
  }

  private static Rows past(Context context, List<Name> name, Expression asOf) {
    ExternalTable external = external(context, name);
    return scan(
        context,
        external,
        Connectors.of(external.table()).sourceAsOf(external.table(), instant(context, asOf)),
        false);
  }

  static String instant(Context context, Expression expression) {
    Literal instant = ExpressionBinder.constant(context, expression);
    Object value = instant.value();
    if (value == null) {
      throw Errors.invalid(expression.at(), "an instant cannot be NULL");
    }
    return ValueText.format(instant.type(), value);
  }

  static @Nullable Definition definition(Context context, List<Name> name) {
    return context.environment().relation(context.namespace().relationKey(name));
  }

  static ExternalTable external(Context context, List<Name> name) {
    Definition definition = definition(context, name);
    if (definition instanceof ExternalTable external) {
      return external;
    }
    throw definition == null
        ? unknown(context, name)
        : Errors.invalid(
            name.get(0).at(),
            "'" + context.namespace().key(name) + "' is a view, and this needs a table");
  }

  /** {@code graph.label}, or a bare label of the graph in use. */
  static GraphLabel label(Context context, List<Name> name) {
    Environment environment = context.environment();
    Name own = name.get(name.size() - 1);
    if (name.size() == 3
        && !environment.graphKeys().contains(context.namespace().key(name.subList(0, 2)))) {
      Set<String> catalogs = environment.catalog().keys(Section.CATALOG);
      if (!catalogs.isEmpty()) {
        throw LakegraphException.unknown("catalog", name.get(0).text(), catalogs)
            .at(name.get(0).at());
      }
    }
    String graph =
        name.size() == 1
            ? context.namespace().graph()
            : environment.graphKey(context.namespace(), name.subList(0, name.size() - 1));
    if (graph == null || (name.size() == 1 && environment.schema(graph).find(own.text()) == null)) {
      boolean isGraph = environment.graphKeys().contains(context.namespace().key(name));
      throw isGraph
          ? unknown(context, name)
              .withHint("That is a graph. Name one of its labels, as " + own + ".label.")
          : unknown(context, name);
    }
    return new GraphLabel(graph, GraphSchemas.label(environment.schema(graph), own));
  }

  private static LakegraphException unknown(Context context, List<Name> name) {
    return LakegraphException.unknown(
            "table", String.join(".", Name.texts(name)), knownNames(context))
        .at(name.get(0).at());
  }

  private static List<String> knownNames(Context context) {
    Environment environment = context.environment();
    List<String> names =
        Plans.concat(
            context.namespace().localNames(environment.catalog().keys(Section.RELATION)),
            context.queries().keySet());
    String graph = context.namespace().graph();
    return graph == null ? names : Plans.concat(names, environment.schema(graph).labelNames());
  }

  /** Reports {@code FROM c course} as what it is: a table and its alias the wrong way round. */
  static void checkNotSwapped(Context context, Relation.Aliased aliased) {
    if (aliased.relation() instanceof Relation.Table table
        && table.name().size() == 1
        && definition(context, table.name()) == null) {
      Name name = table.name().get(0);
      List<String> known = knownNames(context);
      if (known.stream().noneMatch(name::is)
          && known.stream().anyMatch(aliased.alias()::is)
          && Hints.closest(name.text(), known) == null) {
        throw unknown(context, table.name())
            .withHint(
                "Did you mean '"
                    + aliased.alias()
                    + " "
                    + name
                    + "'? The table comes first, then its alias.");
      }
    }
  }

  /** A label's columns, after the element's reference if that is wanted. */
  static LabelScan labelScan(GraphSnapshot graph, Label label, boolean withReference) {
    List<Symbol> outputs = new ArrayList<>();
    List<Integer> columns = new ArrayList<>();
    if (withReference) {
      outputs.add(
          new Symbol(
              label.name(),
              Type.inGraph(
                  label instanceof Label.Vertex ? Kind.VERTEX : Kind.EDGE,
                  graph.name(),
                  List.of(label.name()))));
      columns.add(LabelScan.REFERENCE);
    }
    for (int i = 0; i < label.columns().size(); i++) {
      outputs.add(new Symbol(label.columns().get(i).name(), label.columns().get(i).type()));
      columns.add(i);
    }
    return new LabelScan(graph, label, outputs, columns);
  }

  static Rows view(Context context, String key, Definition.View view) {
    Environment environment = context.environment();
    Set<String> open = environment.viewsBeingBound();
    if (open.size() >= MAX_VIEW_DEPTH || !open.add(key)) {
      throw new LakegraphException(
          ErrorCode.INVALID_QUERY,
          "the view '"
              + key
              + "' reads itself, or views nest more than "
              + MAX_VIEW_DEPTH
              + " deep");
    }
    Statement.CreateView create = view.create();
    Rows rows =
        QueryBinder.bind(
            Context.top(environment, view.namespace()).offeringGraphs(context.offersGraphs()),
            create.query());
    open.remove(key);
    return rows.as(create.name().get(create.name().size() - 1), create.columns());
  }

  /**
   * The declared columns, found by name among the source's and converted to their types.
   *
   * @param showsAddedColumns whether to keep the columns that the source has and the table has not
   */
  static Rows scan(
      Context context, ExternalTable external, TableSource source, boolean showsAddedColumns) {
    TableDefinition table = external.table();
    List<Field> stored = Plans.concat(source.columns(), source.hiddenColumns());
    List<Symbol> scanned =
        stored.stream().map(field -> new Symbol(field.name(), field.type())).toList();
    source
        .recencyColumns()
        .forEach(
            name -> context.environment().recency().add(scanned.get(Field.indexOf(stored, name))));
    Computed converted = new Computed(scanned);
    List<Field> declared = table.columns().isEmpty() ? source.columns() : table.columns();
    List<Column> columns = new ArrayList<>();
    for (Field field : declared) {
      int position = Field.indexOf(stored, field.name());
      if (position < 0) {
        throw new LakegraphException(
            ErrorCode.SCHEMA_MISMATCH,
            "the data of table '" + table.name() + "' has no column '" + field.name() + "'",
            Hints.closestOrAll(field.name(), Field.names(source.columns())));
      }
      columns.add(
          Column.of(
              field.name(),
              converted.symbolFor(asDeclared(table, scanned.get(position), field), field.name())));
    }
    for (int i = 0; i < stored.size(); i++) {
      boolean isHidden = i >= source.columns().size();
      if (Field.indexOf(declared, stored.get(i).name()) < 0 && (isHidden || showsAddedColumns)) {
        columns.add(
            Column.of(stored.get(i).name(), scanned.get(i))
                .reached(isHidden ? Column.Reach.BY_NAME : Column.Reach.ANY));
      }
    }
    return new Rows(
        converted.addTo(
            new TableScan(table.name(), source, scanned, Field.names(stored), List.of())),
        columns);
  }

  private static Expr asDeclared(TableDefinition table, Symbol stored, Field declared) {
    if (!Casts.isConvertible(stored.type(), declared.type())) {
      throw new LakegraphException(
          ErrorCode.SCHEMA_MISMATCH,
          "column '"
              + declared.name()
              + "' of table '"
              + table.name()
              + "' is declared "
              + declared.type()
              + ", but its data is "
              + stored.type(),
          "Declare it as " + stored.type() + ".");
    }
    return Casts.cast(
        stored, declared.type(), Cast.Mode.ASSIGN, table.name() + "." + declared.name());
  }
}
