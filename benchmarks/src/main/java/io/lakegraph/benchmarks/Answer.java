package io.lakegraph.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A number of rows and the sum of their hashes: equal for the same rows in any order. */
record Answer(long rows, long hash) {
  static final Answer EMPTY = new Answer(0, 0);

  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  /** Engines add floating-point numbers in different orders, so a float's digits are compared. */
  static Answer ofRow(List<?> values) {
    long hash = 0;
    for (Object value : values) {
      String text =
          value instanceof Double number
              ? Float.toString(number.floatValue())
              : String.valueOf(value);
      for (int i = 0; i < text.length(); i++) {
        hash = hash * MULTIPLIER + text.charAt(i);
      }
      hash = hash * MULTIPLIER + ',';
    }
    return new Answer(1, scramble(hash));
  }

  /** The lines of the files. Each is tied to its result: {@code NAME.csv}, or a folder NAME. */
  static Answer ofFiles(Path folder) throws IOException {
    Answer answer = EMPTY;
    for (Path file : Scratch.filesUnder(folder)) {
      String result = folder.relativize(file).getName(0).toString().replace(".csv", "");
      answer = answer.plus(ofLines(file, result.hashCode()));
    }
    return answer;
  }

  private static Answer ofLines(Path file, long seed) throws IOException {
    byte[] buffer = new byte[1 << 16];
    long rows = 0;
    long sum = 0;
    long hash = seed;
    try (InputStream in = Files.newInputStream(file)) {
      for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
        for (int i = 0; i < count; i++) {
          if (buffer[i] == '\n') {
            rows++;
            sum += scramble(hash);
            hash = seed;
          } else {
            hash = hash * 257 + buffer[i];
          }
        }
      }
    }
    return new Answer(rows, sum);
  }

  /** Without it, rows that swapped parts would have the same sum. */
  private static long scramble(long hash) {
    long mixed = (hash ^ hash >>> 32) * MULTIPLIER;
    return mixed ^ mixed >>> 29;
  }

  @Override
  public String toString() {
    return rows + " rows with hash " + Long.toHexString(hash);
  }

  Answer plus(Answer other) {
    return new Answer(rows + other.rows, hash + other.hash);
  }
}
