package io.lakegraph.data;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Arrays, maps and rows as JSON text. */
final class NestedText {
  private static final JsonFactory JSON = new JsonFactory();

  private NestedText() {}

  static String format(Type type, Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      write(json, type, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** Null if the text is not a value of the type. */
  static @Nullable Object parse(Type type, String text) {
    try (JsonParser json = JSON.createParser(text)) {
      Object value = json.nextToken() == null ? null : read(json, type);
      return json.nextToken() == null ? value : null;
    } catch (IOException malformed) {
      return null;
    }
  }

  private static void write(JsonGenerator json, Type type, @Nullable Object value)
      throws IOException {
    if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(ValueText.format(type.key(), entry.getKey()));
        write(json, type.element(), entry.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof List<?> list && type.kind() == Kind.ROW) {
      json.writeStartObject();
      for (int i = 0; i < list.size(); i++) {
        json.writeFieldName(type.fields().get(i).name());
        write(json, type.fields().get(i).type(), list.get(i));
      }
      json.writeEndObject();
    } else if (value instanceof List<?> list) {
      json.writeStartArray();
      for (Object element : list) {
        write(json, type.element(), element);
      }
      json.writeEndArray();
    } else if (value == null
        || value instanceof Boolean
        || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
      json.writeRawValue(ValueText.format(type, value));
    } else {
      json.writeString(ValueText.format(type, value));
    }
  }

  private static @Nullable Object read(JsonParser json, Type type) throws IOException {
    JsonToken token = json.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      return null;
    }
    if (token == JsonToken.START_ARRAY && type.kind() == Kind.ARRAY) {
      List<@Nullable Object> elements = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        elements.add(read(json, type.element()));
      }
      return elements;
    }
    if (token == JsonToken.START_OBJECT && type.kind() == Kind.MAP) {
      Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
      while (json.nextToken() != JsonToken.END_OBJECT) {
        Object key = readScalar(json, type.key());
        require(json, !entries.containsKey(key));
        json.nextToken();
        entries.put(key, read(json, type.element()));
      }
      return entries;
    }
    if (token == JsonToken.START_OBJECT && type.kind() == Kind.ROW) {
      Object[] values = new Object[type.fields().size()];
      while (json.nextToken() != JsonToken.END_OBJECT) {
        int field = Field.indexOf(type.fields(), json.currentName());
        require(json, field >= 0);
        json.nextToken();
        values[field] = read(json, type.fields().get(field).type());
      }
      return Arrays.asList(values);
    }
    require(json, token.isScalarValue() && type.fields().isEmpty());
    return readScalar(json, type);
  }

  private static Object readScalar(JsonParser json, Type type) throws IOException {
    Object value = ValueText.parseOrNull(type, json.getText());
    require(json, value != null);
    return requireNonNull(value);
  }

  private static void require(JsonParser json, boolean fitsType) throws JsonParseException {
    if (!fitsType) {
      throw new JsonParseException(json, "the value does not fit the type");
    }
  }
}
