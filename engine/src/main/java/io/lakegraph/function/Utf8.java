package io.lakegraph.function;

import io.lakegraph.data.BytesVector;
import io.lakegraph.data.Kind;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Locale;

/** Text kernels that work on the stored bytes, with no String for each row. */
final class Utf8 {
  private static final int ASCII_CASE_BIT = 0x20;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private Utf8() {}

  /** The first eight bytes as a long. Where two heads differ, they sort as their values do. */
  static long head(BytesVector vector, int row) {
    byte[] bytes = vector.bytes();
    int start = vector.starts()[row];
    int length = Math.min(Long.BYTES, vector.lengths()[row]);
    long head = 0;
    if (start <= bytes.length - Long.BYTES && length > 0) {
      head = (long) LONGS.get(bytes, start) & (-1L << (Long.SIZE - Byte.SIZE * length));
    } else {
      for (int i = 0; i < length; i++) {
        head |= (bytes[start + i] & 0xFFL) << (Long.SIZE - Byte.SIZE * (i + 1));
      }
    }
    return head ^ Long.MIN_VALUE;
  }

  static boolean isContinuation(byte value) {
    return (value & 0xC0) == 0x80;
  }

  /** The code points of a VARCHAR, or the bytes of a BINARY. */
  static int length(BytesVector vector, int row) {
    int length = vector.lengths()[row];
    if (vector.type().kind() == Kind.VARCHAR) {
      byte[] bytes = vector.bytes();
      int end = vector.starts()[row] + length;
      for (int at = vector.starts()[row]; at < end; at++) {
        length -= isContinuation(bytes[at]) ? 1 : 0;
      }
    }
    return length;
  }

  /** The position that is so many code points after {@code start}, or {@code end} if sooner. */
  static int skip(byte[] bytes, int start, int end, long codePoints) {
    int at = start;
    for (long left = codePoints; left > 0 && at < end; left--) {
      do {
        at++;
      } while (at < end && isContinuation(bytes[at]));
    }
    return at;
  }

  static Vector lengths(Vector[] arguments, int rows) {
    BytesVector text = (BytesVector) arguments[0];
    long[] lengths = new long[rows];
    for (int row = 0; row < rows; row++) {
      lengths[row] = text.isNull(row) ? 0 : length(text, row);
    }
    return new LongVector(Type.BIGINT, lengths, rows, text.nulls());
  }

  static Vector concatSkippingNulls(Vector[] parts, int rows) {
    VectorBuilder joined = new VectorBuilder(Type.VARCHAR, rows);
    byte[] buffer = new byte[0];
    for (int row = 0; row < rows; row++) {
      int used = 0;
      for (Vector part : parts) {
        BytesVector text = (BytesVector) part;
        if (!text.isNull(row)) {
          int length = text.lengths()[row];
          Failures.checkTextLength((double) used + length);
          if (used + length > buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * (used + length));
          }
          System.arraycopy(text.bytes(), text.starts()[row], buffer, used, length);
          used += length;
        }
      }
      joined.addBytes(buffer, 0, used);
    }
    return joined.build();
  }

  static Vector changeCase(Vector source, boolean toUpper) {
    BytesVector text = (BytesVector) source;
    VectorBuilder changed = new VectorBuilder(Type.VARCHAR, text.size());
    int first = toUpper ? 'a' : 'A';
    byte[] buffer = new byte[0];
    for (int row = 0; row < text.size(); row++) {
      int length = text.isNull(row) ? 0 : text.lengths()[row];
      if (length > buffer.length) {
        buffer = new byte[length];
      }
      int seen = 0;
      for (int i = 0; i < length; i++) {
        byte next = text.bytes()[text.starts()[row] + i];
        seen |= next;
        buffer[i] = (byte) (next >= first && next < first + 26 ? next ^ ASCII_CASE_BIT : next);
      }
      if (seen >= 0) {
        changed.addBytes(buffer, 0, length);
      } else {
        String value = text.text(row);
        changed.add(toUpper ? value.toUpperCase(Locale.ROOT) : value.toLowerCase(Locale.ROOT));
      }
    }
    return changed.build().with(Type.VARCHAR, text.nulls());
  }
}
