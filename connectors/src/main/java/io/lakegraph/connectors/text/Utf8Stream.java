package io.lakegraph.connectors.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;

/** Text of another encoding, as UTF-8. Bytes that are not of that encoding are an IOException. */
final class Utf8Stream extends InputStream {
  private final Reader reader;
  private final char[] characters = new char[1 << 13];
  private ByteBuffer encoded = ByteBuffer.allocate(0);

  Utf8Stream(InputStream source, Charset encoding) {
    reader = new InputStreamReader(source, encoding.newDecoder());
  }

  @Override
  public int read() throws IOException {
    return fill() ? encoded.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] target, int start, int length) throws IOException {
    if (length > 0 && !fill()) {
      return -1;
    }
    int count = Math.min(length, encoded.remaining());
    encoded.get(target, start, count);
    return count;
  }

  private boolean fill() throws IOException {
    if (!encoded.hasRemaining()) {
      int count = reader.read(characters, 0, characters.length - 1);
      if (count < 0) {
        return false;
      }
      if (Character.isHighSurrogate(characters[count - 1])) {
        characters[count++] = (char) reader.read();
      }
      encoded = ByteBuffer.wrap(new String(characters, 0, count).getBytes(UTF_8));
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
