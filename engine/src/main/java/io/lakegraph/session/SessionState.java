package io.lakegraph.session;

import io.lakegraph.catalog.Catalog;
import io.lakegraph.catalog.Namespace;
import io.lakegraph.catalog.SecretFiles;
import io.lakegraph.live.LiveGraphs;
import io.lakegraph.store.Warehouse;

/** What a session carries from one statement to the next. */
final class SessionState {
  private final Warehouse warehouse;
  private final SecretFiles secretFiles;
  private final Catalog catalog;
  private final Settings settings = new Settings();
  private final LiveGraphs liveGraphs = new LiveGraphs();
  private Namespace namespace = Namespace.DEFAULT;

  SessionState(Warehouse warehouse) {
    this.warehouse = warehouse;
    this.secretFiles = new SecretFiles(warehouse.folder());
    this.catalog = new Catalog(secretFiles);
  }

  SecretFiles secretFiles() {
    return secretFiles;
  }

  Warehouse warehouse() {
    return warehouse;
  }

  Catalog catalog() {
    return catalog;
  }

  Settings settings() {
    return settings;
  }

  LiveGraphs liveGraphs() {
    return liveGraphs;
  }

  Namespace namespace() {
    return namespace;
  }

  void use(Namespace newNamespace) {
    namespace = newNamespace;
  }
}
