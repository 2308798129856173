package io.lakegraph.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegraph.data.BytesVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;

/** {@code string_agg}. */
final class TextJoiner extends ByteCollector {
  private final byte[] separator;

  TextJoiner(String separator) {
    this.separator = separator.getBytes(UTF_8);
  }

  @Override
  void addPresent(Vector[] inputs, int[] groups, int count) {
    BytesVector texts = (BytesVector) inputs[0];
    for (int i = 0; i < count; i++) {
      if (buffer(groups[i]) != null) {
        append(groups[i], separator, 0, separator.length);
      }
      append(groups[i], texts.bytes(), texts.starts()[i], texts.lengths()[i]);
    }
  }

  @Override
  public Vector result(int from, int count) {
    return vector(Type.VARCHAR, from, count);
  }
}
