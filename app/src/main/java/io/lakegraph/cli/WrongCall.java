package io.lakegraph.cli;

import io.lakegraph.error.Secrets;
import org.jspecify.annotations.Nullable;

/** A mistake in the command line, found before any statement runs. */
final class WrongCall extends Exception {
  private static final long serialVersionUID = 1;

  WrongCall(String reason, @Nullable String hint) {
    super(Secrets.mask(reason) + "\n  " + (hint == null ? "See lakegraph --help." : hint));
  }
}
