package io.lakegraph.connector;

import java.util.Set;

/** Reads and writes the tables of one {@code type}. Found by ServiceLoader; cheap to construct. */
public interface Connector {
  /** The value of the {@code type} option, in lower case. */
  String type();

  /** The full names of the options it reads. A name that ends in a dot stands for a prefix. */
  Set<String> optionNames();

  /** Hints, on a background thread, that the script will use this table: a time to load classes. */
  default void warmUp(TableDefinition table) {}

  /** Opens the table as it is now, for one statement. */
  default TableSource source(TableDefinition table) {
    throw table.cannotBe("read");
  }

  /** Starts a write; with {@code overwrite}, its rows replace the table's when it commits. */
  default TableSink sink(TableDefinition table, boolean overwrite) {
    throw table.cannotBe("written");
  }
}
