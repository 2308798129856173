package io.lakegraph.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Spark SQL with Hudi. It is called by reflection, so that only a run that uses it fetches it. */
final class SparkPeer {
  static final String NAME = "spark";

  private final Object session;

  SparkPeer() throws ReflectiveOperationException, SQLException {
    Object builder =
        Class.forName("org.apache.spark.sql.SparkSession").getMethod("builder").invoke(null);
    session = call(builder, "getOrCreate");
    // That server would listen beyond loopback, and a local Spark has no need of it.
    run("SET hoodie.embed.timeline.server = false");
  }

  /** The JVM's options for a Spark process whose class path starts with the given folders. */
  static List<String> options(List<String> folders, Settings settings, Scratch scratch)
      throws IOException {
    return List.of(
        "@" + settings.root().resolve("benchmarks/spark/jvm.options"),
        "-Dspark.local.dir=" + scratch.file("spark"),
        "-cp",
        String.join(File.pathSeparator, folders) + File.pathSeparator + libraries(settings.root()));
  }

  private static String libraries(Path root) throws IOException {
    Path pom = root.resolve("benchmarks/spark/pom.xml");
    Path list = root.resolve("benchmarks/target/spark-libraries");
    if (!Files.exists(list) || list.toFile().lastModified() < pom.toFile().lastModified()) {
      Files.deleteIfExists(list);
      Process maven =
          new ProcessBuilder(
                  root.resolve("mvnw").toString(),
                  "-B",
                  "-q",
                  "-f",
                  pom.toString(),
                  "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
                  "-Dmdep.outputFile=" + list)
              .directory(root.toFile())
              .inheritIO()
              .start();
      if (maven.onExit().join().exitValue() != 0) {
        throw new IOException("Maven could not fetch Spark");
      }
    }
    return Files.readString(list).strip();
  }

  List<List<Object>> run(String statement) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    try {
      Object result = session.getClass().getMethod("sql", String.class).invoke(session, statement);
      for (Object row : (List<?>) call(result, "collectAsList")) {
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < (int) call(row, "size"); i++) {
          values.add(row.getClass().getMethod("get", int.class).invoke(row, i));
        }
        rows.add(values);
      }
    } catch (ReflectiveOperationException e) {
      throw new SQLException(String.valueOf(e.getCause()), e);
    }
    return rows;
  }

  private static Object call(Object target, String method) throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }
}
