package io.lakegraph.catalog;

import io.lakegraph.connector.Options;
import io.lakegraph.connector.TableDefinition;
import io.lakegraph.data.Field;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.error.Secrets;
import io.lakegraph.sql.Name;
import io.lakegraph.sql.Parser;
import io.lakegraph.sql.SqlText;
import io.lakegraph.sql.Statement;
import io.lakegraph.udf.Jars;
import io.lakegraph.udf.UserClass;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Something that a CREATE has named. A warehouse keeps it as the script that defines it. */
public sealed interface Definition {
  /** Objects of one section share their names. */
  enum Section {
    RELATION,
    FUNCTION,
    GRAPH,
    CATALOG;

    /** What the keys of its entries in a warehouse start with. */
    public String prefix() {
      return name().toLowerCase(Locale.ROOT) + "/";
    }
  }

  Section section();

  /** The statements that define it, with empty text in place of each of its {@link #secrets}. */
  String script();

  /** The options that must not be stored where others can read them. */
  default Map<String, String> secrets() {
    return Map.of();
  }

  /** Puts back what {@link #script} left out. */
  default Definition withSecrets(Map<String, String> secrets) {
    return this;
  }

  /** An external table, with the names of its NOT NULL columns. */
  record ExternalTable(TableDefinition table, Set<String> required) implements Definition {
    public static ExternalTable of(Statement.CreateTable create, Options defaults) {
      List<Field> columns = new ArrayList<>();
      Set<String> required = new HashSet<>();
      for (Statement.ColumnDeclaration column : create.columns()) {
        Declarations.addColumn(columns, column.name(), column.type());
        if (column.notNull()) {
          required.add(column.name().text());
        }
      }
      Options options = defaults.overriddenBy(Declarations.asMap(create.options()));
      String name = create.name().get(create.name().size() - 1).text();
      return new ExternalTable(
          new TableDefinition(
              name,
              columns,
              declared(create.primaryKey(), columns),
              declared(create.partitionColumns(), columns),
              options),
          required);
    }

    private static List<String> declared(List<Name> names, List<Field> columns) {
      return columns.isEmpty()
          ? Name.texts(names)
          : names.stream()
              .map(name -> columns.get(Declarations.position(columns, name)).name())
              .toList();
    }

    @Override
    public Section section() {
      return Section.RELATION;
    }

    @Override
    public String script() {
      List<String> items = new ArrayList<>();
      for (Field column : table.columns()) {
        items.add(
            SqlText.name(column.name())
                + " "
                + SqlText.type(column.type())
                + (required.contains(column.name()) ? " NOT NULL" : ""));
      }
      if (!table.primaryKey().isEmpty()) {
        items.add(list("PRIMARY KEY", quoted(table.primaryKey())));
      }

      return "CREATE TABLE "
          + SqlText.name(table.name())
          + list("", items)
          + list("PARTITIONED BY", quoted(table.partitionColumns()))
          + with(table.options().asMap());
    }

    @Override
    public Map<String, String> secrets() {
      return secretsAmong(table.options());
    }

    @Override
    public Definition withSecrets(Map<String, String> secrets) {
      return new ExternalTable(table.withOptions(secrets), required);
    }
  }

  /** A catalog that is kept elsewhere. Its tables all have the options of the template. */
  record AttachedCatalog(TableDefinition template) implements Definition {
    public static AttachedCatalog of(Statement.CreateCatalog create, Options defaults) {
      Options options = defaults.overriddenBy(Declarations.asMap(create.options()));
      return new AttachedCatalog(
          new TableDefinition(create.name().key(), List.of(), List.of(), List.of(), options));
    }

    /** Whether the table exists is found out when it is opened. */
    public ExternalTable table(String database, String table) {
      Options options =
          template
              .options()
              .overriddenBy(Connectors.of(template).tableIn(template, database, table));
      String name = template.name() + "." + database + "." + table;
      return new ExternalTable(
          new TableDefinition(name, List.of(), List.of(), List.of(), options), Set.of());
    }

    @Override
    public Section section() {
      return Section.CATALOG;
    }

    @Override
    public String script() {
      return "CREATE CATALOG " + SqlText.name(template.name()) + with(template.options().asMap());
    }

    @Override
    public Map<String, String> secrets() {
      return secretsAmong(template.options());
    }

    @Override
    public Definition withSecrets(Map<String, String> secrets) {
      return new AttachedCatalog(template.withOptions(secrets));
    }
  }

  /** A view, which reads names as they were read where it was created. */
  record View(Statement.CreateView create, Namespace namespace) implements Definition {
    @Override
    public Section section() {
      return Section.RELATION;
    }

    @Override
    public String script() {
      String graph = namespace.graph();
      return (graph == null ? "" : "USE GRAPH " + SqlText.name(graph) + "; ")
          + "USE INSTANCE "
          + SqlText.name(namespace.instance())
          + "; CREATE VIEW "
          + ownName(create.name())
          + list("", quoted(Name.texts(create.columns())))
          + " AS "
          + create.queryText();
    }
  }

  /** A function that a Java class stands for. */
  record NamedFunction(String name, String className, @Nullable Path jar) implements Definition {
    public static final String GEAFLOW_PACKAGE = "org.apache.geaflow.dsl.udf.";

    /** The jar's path is made absolute, so that it means the same from any working folder. */
    public static NamedFunction of(Statement.CreateFunction create) {
      Name jar = create.jar();
      try {
        return new NamedFunction(
            create.name().text(),
            create.className().text(),
            jar == null ? null : Path.of(jar.text().replaceFirst("^file://", "")).toAbsolutePath());
      } catch (InvalidPathException e) {
        throw LakegraphException.io("read the jar", e);
      }
    }

    /** Null for one of GeaFlow's classes, which stands for a built-in function. */
    public @Nullable UserClass load() {
      return className.startsWith(GEAFLOW_PACKAGE)
          ? null
          : new UserClass(name, Jars.load(className, jar));
    }

    @Override
    public Section section() {
      return Section.FUNCTION;
    }

    @Override
    public String script() {
      return "CREATE FUNCTION "
          + SqlText.name(name)
          + " AS "
          + SqlText.string(className)
          + (jar == null ? "" : " USING " + SqlText.string(jar.toString()));
    }
  }

  /** A graph declared with USING, which holds exactly the rows of its tables. */
  record DerivedGraph(Statement.CreateGraph create, Namespace namespace) implements Definition {
    @Override
    public Section section() {
      return Section.GRAPH;
    }

    @Override
    public String script() {
      return "USE INSTANCE "
          + SqlText.name(namespace.instance())
          + "; CREATE GRAPH "
          + ownName(create.name())
          + " "
          + create.labelsText()
          + with(Declarations.asMap(create.options()));
    }
  }

  /** Reads what {@link #script()} wrote. */
  static Definition parse(String entry, String script) {
    Namespace namespace = Namespace.DEFAULT;
    for (Parser.Parsed parsed : Parser.script(entry, script, Map.of())) {
      Statement statement = parsed.statement();
      if (statement instanceof Statement.UseGraph use) {
        namespace = new Namespace(namespace.instance(), namespace.key(use.name()));
      } else if (statement instanceof Statement.UseInstance use) {
        namespace = new Namespace(use.name().key(), namespace.graph());
      } else if (statement instanceof Statement.CreateTable create) {
        return ExternalTable.of(create, Options.NONE);
      } else if (statement instanceof Statement.CreateCatalog create) {
        return AttachedCatalog.of(create, Options.NONE);
      } else if (statement instanceof Statement.CreateView create) {
        return new View(create, namespace);
      } else if (statement instanceof Statement.CreateFunction create) {
        return NamedFunction.of(create);
      } else if (statement instanceof Statement.CreateGraph create) {
        return new DerivedGraph(create, namespace);
      }
    }
    throw new LakegraphException(
        ErrorCode.WAREHOUSE_CORRUPT, "the catalog entry '" + entry + "' defines nothing");
  }

  private static Map<String, String> secretsAmong(Options options) {
    Map<String, String> secrets = new TreeMap<>();
    for (Map.Entry<String, String> option : options.asMap().entrySet()) {
      if (Secrets.holdsSecret(option.getKey(), option.getValue())) {
        secrets.put(option.getKey(), option.getValue());
      }
    }
    return secrets;
  }

  private static String with(Map<String, String> options) {
    List<String> items = new ArrayList<>();
    options.forEach(
        (key, value) ->
            items.add(
                SqlText.name(key)
                    + " = "
                    + SqlText.string(Secrets.holdsSecret(key, value) ? "" : value)));
    return list("WITH", items);
  }

  private static String ownName(List<Name> name) {
    return SqlText.name(name.get(name.size() - 1).text());
  }

  private static List<String> quoted(List<String> names) {
    return names.stream().map(SqlText::name).toList();
  }

  private static String list(String keyword, List<String> items) {
    return items.isEmpty()
        ? ""
        : (" " + keyword).stripTrailing() + " (" + String.join(", ", items) + ")";
  }
}
