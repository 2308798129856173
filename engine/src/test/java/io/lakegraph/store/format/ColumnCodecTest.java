package io.lakegraph.store.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ColumnCodecTest {
  private final Random random = new Random(1);

  /** Checks blocks of several sizes, with and without NULLs. Returns the bits a plain row takes. */
  private double roundTrip(Type type, IntFunction<Object> values) {
    int bytes = 0;
    for (int rows : new int[] {1, 2, 129, 4096}) {
      for (int nullPercent : new int[] {100, 30, 0}) {
        List<Object> column = new ArrayList<>();
        for (int row = 0; row < rows; row++) {
          column.add(random.nextInt(100) < nullPercent ? null : values.apply(row));
        }
        ByteWriter out = new ByteWriter();
        ColumnCodec.write(Vector.of(type, column), out);
        Vector read = ColumnCodec.read(new ByteReader(out.toArray(), 0), type, rows);
        assertThat(IntStream.range(0, rows).mapToObj(read::get).toArray())
            .isEqualTo(column.toArray());
        bytes = out.toArray().length;
      }
    }
    return bytes * 8.0 / 4096;
  }

  @Test
  void integersTakeTheBitsThatTheyNeed() {
    for (int width = 1; width <= 64; width++) {
      int shift = 64 - width;
      assertThat(roundTrip(Type.BIGINT, row -> random.nextLong() >> shift)).isLessThan(width + 1);
    }
    long[] extremes = {Long.MIN_VALUE, Long.MAX_VALUE, 0, -2, Long.MIN_VALUE + 2};
    assertThat(roundTrip(Type.BIGINT, row -> extremes[row % 5])).isLessThan(66);
    assertThat(roundTrip(Type.BIGINT, row -> 1_000_000_000L + 7L * row)).isLessThan(1);
    assertThat(
            roundTrip(
                Type.TIMESTAMP,
                row -> LocalDateTime.of(2024, 3, 1, 0, 0).plusSeconds(random.nextInt(60_000))))
        .isLessThan(17);
  }

  @Test
  void doublesComeBackBitForBit() {
    double[] odd = {-0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, 1e300, 0.1 + 0.2};
    assertThat(roundTrip(Type.DOUBLE, row -> random.nextInt(1_000_000) / 1e4)).isLessThan(21);
    assertThat(roundTrip(Type.DOUBLE, row -> row % 50 == 7 ? odd[row % 6] : row / 100.0))
        .isLessThan(8);
    assertThat(roundTrip(Type.DOUBLE, row -> odd[row % 6])).isLessThan(66);
    assertThat(roundTrip(Type.FLOAT, row -> (double) random.nextFloat())).isLessThan(33);
  }

  @Test
  void textSharesPrefixesAndRepeats() {
    assertThat(roundTrip(Type.VARCHAR, row -> "student_" + row)).isLessThan(16);
    assertThat(
            roundTrip(
                Type.VARCHAR, row -> List.of("", "Zürich", "東京", "Lima").get(random.nextInt(4))))
        .isLessThan(3);
    assertThat(roundTrip(Type.BINARY, row -> new byte[] {(byte) row, 0, -1})).isLessThan(12);
  }

  @Test
  void nestedValuesAndDecimalsRoundTrip() {
    Type point =
        Type.row(
            List.of(
                new Field("on", Type.DATE),
                new Field("x", Type.DOUBLE),
                new Field("ok", Type.BOOLEAN)));
    assertThat(
            roundTrip(
                Type.decimal(38, 2),
                row -> new BigDecimal(new BigInteger(120, random).negate(), 2)))
        .isLessThan(140);
    assertThat(
            roundTrip(
                Type.map(Type.VARCHAR, Type.array(point)),
                row ->
                    Map.of(
                        "k" + row % 3,
                        Arrays.asList(
                            null, Arrays.asList(LocalDate.ofEpochDay(-row % 3), 0.5, true)))))
        .isLessThan(4);
  }
}
