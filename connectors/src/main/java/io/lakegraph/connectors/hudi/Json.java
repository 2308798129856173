package io.lakegraph.connectors.hudi;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A tree of maps, lists and plain values, in which anything missing reads as empty. Jackson's own
 * tree needs its data binding, which takes longer to start than a small table takes to read.
 */
record Json(@Nullable Object value) {
  private static final JsonFactory FACTORY = new JsonFactory();

  static Json parse(String text) {
    try (JsonParser parser = FACTORY.createParser(text)) {
      return new Json(parser.nextToken() == null ? null : read(parser));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable Object read(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      Map<String, @Nullable Object> members = new LinkedHashMap<>();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        members.put(name, read(parser));
      }
      return members;
    }
    if (token == JsonToken.START_ARRAY) {
      List<@Nullable Object> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(parser));
      }
      return items;
    }
    if (token == JsonToken.VALUE_NUMBER_INT) {
      return parser.getNumberValue();
    }
    return token == JsonToken.VALUE_NULL ? null : parser.getText();
  }

  Json get(String name) {
    return new Json(value instanceof Map<?, ?> members ? members.get(name) : null);
  }

  String text() {
    return value instanceof String text ? text : "";
  }

  long number() {
    return value instanceof Number number ? number.longValue() : 0;
  }

  List<Json> items() {
    List<Json> items = new ArrayList<>();
    if (value instanceof List<?> list) {
      for (Object item : list) {
        items.add(new Json(item));
      }
    }
    return items;
  }

  List<String> names() {
    List<String> names = new ArrayList<>();
    if (value instanceof Map<?, ?> members) {
      for (Object name : members.keySet()) {
        names.add((String) name);
      }
    }
    return names;
  }
}
