package io.lakegraph.connectors.hudi;

import java.io.PrintStream;
import java.util.List;
import org.apache.hudi.common.util.ObjectSizeCalculator;

/**
 * Starts the library that Hudi's writer sizes records with. Left to itself, it would try to attach
 * agents to the JVM and print its failures on standard output, among a query's rows.
 */
final class QuietObjectSizer {
  private static boolean started;

  private QuietObjectSizer() {}

  static synchronized void start() {
    if (started) {
      return;
    }
    started = true;
    for (String agent : List.of("HotspotSA", "Dynamic", "Install")) {
      System.setProperty("jol.skip" + agent + "Attach", "true");
    }
    PrintStream original = System.out;
    Thread starter = Thread.currentThread();
    System.setOut(
        new PrintStream(original) {
          @Override
          public void println(String line) {
            if (!Thread.currentThread().equals(starter)) {
              original.println(line);
            }
          }
        });
    try {
      ObjectSizeCalculator.getObjectSize(starter.getName());
    } finally {
      System.setOut(original);
    }
  }
}
