package io.lakegraph.connectors.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.compress.snappy.SnappyCompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class NativeSnappyTest {
  private final byte[] plain = "one page, one page, one page".getBytes(UTF_8);

  private ByteBuffer compressed() {
    ByteBuffer bytes = ByteBuffer.allocate(200).position(5);
    new SnappyCompressor().compress(ByteBuffer.wrap(plain), bytes);
    return bytes.flip().position(5);
  }

  @Test
  void fillsTheRestOfTheTarget() throws IOException {
    ByteBuffer target = ByteBuffer.allocate(3 + plain.length).position(3);
    NativeSnappy.decompress(compressed(), target);
    assertThat(target.hasRemaining()).isFalse();
    assertThat(target.array()).endsWith(plain);
  }

  @Test
  void refusesAPageThatIsLongerThanItsHeaderSaysOrCutShort() {
    assertThatThrownBy(() -> NativeSnappy.decompress(compressed(), ByteBuffer.allocate(4)))
        .hasMessage("it holds 28 bytes, not 4");
    assertThatThrownBy(
            () -> NativeSnappy.decompress(compressed().limit(9), ByteBuffer.allocate(28)))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("FAILED_TO_UNCOMPRESS");
  }
}
