package io.lakegraph.catalog;

import io.lakegraph.connector.Connector;
import io.lakegraph.connector.Options;
import io.lakegraph.connector.TableDefinition;
import io.lakegraph.error.LakegraphException;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The connectors on the class path. */
public final class Connectors {
  private static final String TYPE = "type";
  private static final String DEFAULT_TYPE = "geaflow.dsl.table.type";
  private static final Map<String, Connector> BY_TYPE = load();

  private Connectors() {}

  private static Map<String, Connector> load() {
    Map<String, Connector> connectors = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Connector connector : ServiceLoader.load(Connector.class)) {
      connectors.put(connector.type(), connector);
    }
    return connectors;
  }

  public static Connector of(TableDefinition table) {
    Options options = table.options();
    String type =
        options.find(TYPE) == null && options.find(DEFAULT_TYPE) != null
            ? options.require(DEFAULT_TYPE)
            : options.require(TYPE);
    Connector connector = BY_TYPE.get(type);
    if (connector == null) {
      throw LakegraphException.unknown("table type", type, BY_TYPE.keySet());
    }
    return connector;
  }

  static Set<String> allOptionNames() {
    Set<String> names = new TreeSet<>();
    BY_TYPE.values().forEach(connector -> names.addAll(connector.optionNames()));
    return names;
  }
}
