package io.lakegraph.cli;

import io.lakegraph.error.Hints;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The arguments of {@code lakegraph run}. They are parsed here because a parsing library costs a
 * small job a noticeable part of its whole time.
 */
record RunOptions(
    Path warehouse,
    Map<String, String> settings,
    List<Path> jars,
    String format,
    boolean timing,
    List<String> files) {
  private static final List<String> FORMATS = List.of("table", "csv", "jsonl");
  private static final List<String> NAMES =
      List.of("--warehouse", "--set", "--jar", "--format", "--timing");

  static RunOptions parse(List<String> arguments) throws WrongCall {
    Path warehouse = Path.of("warehouse");
    Map<String, String> settings = new LinkedHashMap<>();
    List<Path> jars = new ArrayList<>();
    String format = "table";
    boolean timing = false;
    List<String> files = new ArrayList<>();
    Iterator<String> rest = arguments.iterator();
    while (rest.hasNext()) {
      String argument = rest.next();
      if (argument.equals("-") || !argument.startsWith("-")) {
        files.add(argument);
      } else if (argument.equals("--")) {
        rest.forEachRemaining(files::add);
      } else if (argument.equals("--timing")) {
        timing = true;
      } else {
        String name = argument.split("=", 2)[0];
        switch (name) {
          case "--warehouse" -> warehouse = Path.of(value(name, argument, rest));
          case "--format" -> format = checkedFormat(value(name, argument, rest));
          case "--set" -> addSetting(value(name, argument, rest), settings);
          case "--jar" -> jars.add(Path.of(value(name, argument, rest)));
          case "--timing" -> throw new WrongCall("--timing takes no value", null);
          case "--master" ->
              throw new WrongCall(
                  "running on a cluster is not supported",
                  "Leave out --master to run on this machine.");
          default ->
              throw new WrongCall("unknown option '" + name + "'", Hints.closestOrAll(name, NAMES));
        }
      }
    }
    if (files.isEmpty()) {
      throw new WrongCall("no script was given", "Name a file, or - for standard input.");
    }
    return new RunOptions(warehouse, settings, jars, format, timing, files);
  }

  /** Either {@code --name=value} or {@code --name value}. */
  private static String value(String name, String argument, Iterator<String> rest)
      throws WrongCall {
    String value =
        argument.equals(name)
            ? (rest.hasNext() ? rest.next() : "")
            : argument.substring(name.length() + 1);
    if (value.isEmpty() || NAMES.contains(value)) {
      throw new WrongCall(name + " needs a value", null);
    }
    return value;
  }

  private static String checkedFormat(String format) throws WrongCall {
    if (!FORMATS.contains(format)) {
      throw new WrongCall("unknown format '" + format + "'", Hints.closestOrAll(format, FORMATS));
    }
    return format;
  }

  private static void addSetting(String setting, Map<String, String> settings) throws WrongCall {
    int equals = setting.indexOf('=');
    if (equals < 1) {
      throw new WrongCall("--set needs KEY=VALUE", null);
    }
    settings.put(setting.substring(0, equals), setting.substring(equals + 1));
  }
}
