package io.lakegraph.connectors.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/**
 * Snappy through its native library, which is unpacked and loaded when this class is first used.
 */
final class NativeSnappy {
  static final boolean IS_AVAILABLE = load();

  private NativeSnappy() {}

  private static boolean load() {
    try {
      return Snappy.maxCompressedLength(0) > 0;
    } catch (LinkageError | SnappyError e) {
      return false;
    }
  }

  static void decompress(ByteBuffer source, ByteBuffer target) throws IOException {
    byte[] bytes = source.array();
    int start = source.arrayOffset() + source.position();
    // The library writes as much as the data claims to hold, whatever room the target has.
    int length = Snappy.uncompressedLength(bytes, start, source.remaining());
    if (length != target.remaining()) {
      throw new IOException("it holds " + length + " bytes, not " + target.remaining());
    }
    Snappy.uncompress(
        bytes, start, source.remaining(), target.array(), target.arrayOffset() + target.position());
    target.position(target.limit());
  }
}
