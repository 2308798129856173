package io.lakegraph.function;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.lakegraph.data.ValueText;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A path such as $.store.books[0].title or $.books[*].title, followed as the JSON streams by. */
final class JsonPath {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS).build();
  private static final Pattern STEP =
      Pattern.compile("\\G(?:\\.?\\[(?:(\\d{1,9})|(\\*)|'([^']*)')]|(?:\\.|^)([^.\\[]+))");
  private static final int EVERY_INDEX = -1;

  /** Each is a key (String) or an index (Integer). */
  private final List<Object> steps = new ArrayList<>();

  /** A value that the path leads to, as JSON and as plain text. */
  private record Found(String json, String text) {}

  JsonPath(String path) {
    String rest = path.startsWith("$") ? path.substring(1) : path;
    Matcher step = STEP.matcher(rest);
    int end = 0;
    while (step.find()) {
      if (step.group(1) != null || step.group(2) != null) {
        steps.add(step.group(1) != null ? Integer.parseInt(step.group(1)) : EVERY_INDEX);
      } else {
        steps.add(step.group(3) != null ? step.group(3) : step.group(4));
      }
      end = step.end();
    }
    if (end < rest.length()) {
      throw Failures.invalid(
          ValueText.quote(path) + " is not a JSON path", "Write one like $.books[0].title.");
    }
  }

  /** Null if the text is not JSON or has nothing there; an array if the path finds several. */
  @Nullable String extract(String text) {
    List<Found> found = new ArrayList<>();
    try (JsonParser parser = JSON.createParser(text)) {
      if (parser.nextToken() != null) {
        follow(parser, 0, found);
      }
    } catch (IOException malformed) {
      return null;
    }
    if (found.size() <= 1) {
      return found.isEmpty() ? null : found.get(0).text();
    }
    StringJoiner array = new StringJoiner(",", "[", "]");
    found.forEach(value -> array.add(value.json()));
    return array.toString();
  }

  private void follow(JsonParser parser, int step, List<Found> found) throws IOException {
    JsonToken token = parser.currentToken();
    if (step == steps.size()) {
      if (token != JsonToken.VALUE_NULL) {
        String json = copy(parser);
        found.add(new Found(json, token.isScalarValue() ? parser.getText() : json));
      }
    } else if (token == JsonToken.START_OBJECT) {
      while (parser.nextToken() != JsonToken.END_OBJECT) {
        boolean matches = steps.get(step).equals(parser.currentName());
        parser.nextToken();
        followIf(matches, parser, step + 1, found);
      }
    } else if (token == JsonToken.START_ARRAY) {
      for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
        if (steps.get(step) instanceof Integer wanted) {
          followIf(wanted == index || wanted == EVERY_INDEX, parser, step + 1, found);
        } else {
          follow(parser, step, found);
        }
      }
    }
  }

  private void followIf(boolean matches, JsonParser parser, int step, List<Found> found)
      throws IOException {
    if (matches) {
      follow(parser, step, found);
    } else {
      parser.skipChildren();
    }
  }

  /** Numbers keep the digits they were written with. */
  private static String copy(JsonParser parser) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      int depth = 0;
      do {
        JsonToken token = parser.currentToken();
        if (token.isNumeric()) {
          json.writeNumber(parser.getText());
        } else {
          json.copyCurrentEvent(parser);
        }
        depth += (token.isStructStart() ? 1 : 0) - (token.isStructEnd() ? 1 : 0);
      } while (depth > 0 && parser.nextToken() != null);
    }
    return text.toString();
  }
}
