package io.lakegraph.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegraph.data.Type;
import io.lakegraph.data.ValueOrder;
import io.lakegraph.data.ValueText;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.session.Result;
import io.lakegraph.session.Session;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one sqllogictest file. Its queries go to the engine as written. lakegraph stores no tables
 * of its own, so statements that change tables are carried out by {@link LogicTables}.
 */
final class LogicScript {
  /** A record of a file: its conditions are already applied. */
  private record Entry(int line, List<String> header, String sql, List<String> expected) {}

  private final String name;
  private final Session session;
  private final LogicTables tables;
  private final List<String> failures = new ArrayList<>();
  private int queriesRun;

  LogicScript(String name, Session session) {
    this.name = name;
    this.session = session;
    this.tables = new LogicTables(session);
  }

  List<String> failures() {
    return failures;
  }

  int queriesRun() {
    return queriesRun;
  }

  /** Runs every statement, and one query in each {@code stride}, until {@code most} have run. */
  void run(List<String> lines, int stride, int most) {
    int queries = 0;
    for (Entry entry : entries(lines)) {
      if (queriesRun == most) {
        return;
      }
      if (entry.header().equals(List.of("statement", "ok"))) {
        tables.apply(entry.sql());
      } else if (entry.header().get(0).equals("query") && queries++ % stride == 0) {
        queriesRun++;
        String fault = check(entry);
        if (fault != null) {
          failures.add(
              name + ":" + entry.line() + ": " + fault + ": " + entry.sql().replace('\n', ' '));
        }
      }
    }
  }

  /** Records marked as only for some other database are in that one's dialect, and are left out. */
  private static List<Entry> entries(List<String> lines) {
    List<Entry> entries = new ArrayList<>();
    boolean isOurs = true;
    for (int at = 0; at < lines.size(); at++) {
      String line = lines.get(at);
      if (line.startsWith("onlyif")) {
        isOurs = false;
      } else if (!line.isBlank() && !line.startsWith("#") && !line.startsWith("skipif")) {
        int end = at;
        while (end < lines.size() && !lines.get(end).isEmpty()) {
          end++;
        }
        List<String> body = lines.subList(at + 1, end);
        int divider = body.contains("----") ? body.indexOf("----") : body.size();
        if (isOurs) {
          entries.add(
              new Entry(
                  at + 1,
                  List.of(line.strip().split(" +", -1)),
                  String.join("\n", body.subList(0, divider)),
                  body.subList(Math.min(divider + 1, body.size()), body.size())));
        }
        isOurs = true;
        at = end;
      }
    }
    return entries;
  }

  private @Nullable String check(Entry entry) {
    List<String> values;
    try {
      values = values(session.query(entry.sql()), entry.header());
    } catch (LakegraphException e) {
      return e.reason();
    }
    boolean isHashed =
        entry.expected().size() == 1 && entry.expected().get(0).contains(" values hashing to ");
    List<String> actual = isHashed ? List.of(hash(values)) : values;
    return actual.equals(entry.expected())
        ? null
        : ValueText.abbreviate("got " + actual)
            + ValueText.abbreviate(", expected " + entry.expected());
  }

  private static List<String> values(Result result, List<String> header) {
    String types = header.get(1);
    String order = header.size() > 2 ? header.get(2) : "nosort";
    List<List<String>> rows = new ArrayList<>();
    for (List<?> row : result.rows()) {
      rows.add(
          IntStream.range(0, row.size())
              .mapToObj(i -> spell(types.charAt(Math.min(i, types.length() - 1)), row.get(i)))
              .toList());
    }
    if (order.equals("rowsort")) {
      rows.sort(ValueOrder::compare);
    }
    Stream<String> values = rows.stream().flatMap(List::stream);
    return (order.equals("valuesort") ? values.sorted() : values).toList();
  }

  /**
   * As the original runner prints a column of type I (integer), R (real) or T (text): a word is 0.
   */
  private static String spell(char type, @Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    Object printed = value instanceof Boolean flag ? (Object) (flag ? 1L : 0L) : value;
    if (printed instanceof String text && type != 'T') {
      printed = Objects.requireNonNullElse(ValueText.parseOrNull(Type.DOUBLE, text), 0.0);
    }
    if (printed instanceof Number number && type != 'T') {
      return type == 'I'
          ? Long.toString(number.longValue())
          : new BigDecimal(number.doubleValue()).setScale(3, RoundingMode.HALF_UP).toPlainString();
    }
    return printed.equals("") ? "(empty)" : printed.toString();
  }

  private static String hash(List<String> values) {
    try {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      values.forEach(value -> digest.update((value + "\n").getBytes(UTF_8)));
      return values.size() + " values hashing to " + HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
