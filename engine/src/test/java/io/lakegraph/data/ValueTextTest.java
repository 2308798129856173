package io.lakegraph.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTextTest {
  private static Type type(String name) {
    return name.equals("DECIMAL") ? Type.decimal(6, 2) : Type.of(Kind.valueOf(name));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BOOLEAN   | YES                              | true
          BOOLEAN   | 0                                | false
          INT       | ' +42 '                          | 42
          INT       | 007                              | 7
          INT       | 1.0                              | 1
          INT       | 1e3                              | 1000
          INT       | −5                               | -5
          INT       | 1,234,567                        | 1234567
          INT       | 1_000                            | 1000
          BIGINT    | -9223372036854775808             | -9223372036854775808
          DOUBLE    | .5                               | 0.5
          DOUBLE    | 1,234.5                          | 1234.5
          DOUBLE    | 1691734919                       | 1.691734919E9
          DOUBLE    | -inf                             | -Infinity
          FLOAT     | 0.1                              | 0.1
          DECIMAL   | 12.345                           | 12.35
          DECIMAL   | 1e-999999999                     | 0.00
          DATE      | 2024/3/1                         | 2024-03-01
          DATE      | 20240301                         | 2024-03-01
          DATE      | 31.03.2024                       | 2024-03-31
          DATE      | 3/31/2024                        | 2024-03-31
          DATE      | 01-Mar-2024                      | 2024-03-01
          DATE      | March 1st, 2024                  | 2024-03-01
          DATE      | 1 August 2024                    | 2024-08-01
          DATE      | 2024-03-01 00:00:00              | 2024-03-01
          TIME      | 12:05 AM                         | 00:05:00
          TIME      | 7:05:09.250                      | 07:05:09.25
          TIMESTAMP | 2024-03-01                       | 2024-03-01 00:00:00
          TIMESTAMP | 2024-03-01T10:00                 | 2024-03-01 10:00:00
          TIMESTAMP | 2024-03-01 10:00:00.123456       | 2024-03-01 10:00:00.123456
          TIMESTAMP | 2024-03-01T01:00:00+02:00        | 2024-02-29 23:00:00
          TIMESTAMP | 2010-02-14T15:32:10.447+0000     | 2010-02-14 15:32:10.447
          TIMESTAMP | 2024-03-01 10:00:00 UTC          | 2024-03-01 10:00:00
          TIMESTAMP | Mar 1, 2024 3:30 pm              | 2024-03-01 15:30:00
          TIMESTAMP | 1489576693884                    | 2017-03-15 11:18:13.884
          TIMESTAMP | -1                               | 1969-12-31 23:59:59.999
          """)
  void readsWhatPeopleWrite(String name, String written, String printed) {
    Type type = type(name);
    assertThat(ValueText.format(type, ValueText.parse(type, written))).isEqualTo(printed);
    assertThat(ValueText.parse(type, printed)).isEqualTo(ValueText.parse(type, written));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BOOLEAN   | 2
          INT       | ''
          INT       | 0.5
          INT       | 2147483648
          INT       | 1,234
          INT       | 1e999999999
          INT       | ٤٢
          BIGINT    | 9223372036854775808
          DOUBLE    | 1f
          DOUBLE    | 0x1p3
          DOUBLE    | 1,5
          DOUBLE    | 1e999
          FLOAT     | 1e39
          DECIMAL   | 9999.995
          DATE      | 2023-02-29
          DATE      | 03/04/2024
          DATE      | 1/2/3
          DATE      | 13 Foo 2024
          DATE      | 2024-03-01 10:00:00
          TIME      | 24:00
          TIME      | 13:00 pm
          TIMESTAMP | 2024-03-01 10:61:00
          TIMESTAMP | 1489576693884000
          BINARY    | !
          """)
  void refusesWhatIsWrongOrAmbiguous(String name, String written) {
    assertThatThrownBy(() -> ValueText.parse(type(name), written))
        .hasMessageStartingWith(
            "'" + written + "' is not a valid " + type(name) + " [INVALID_VALUE]");
  }

  @Test
  void nestedValuesReadBackTheSame() {
    Type entry =
        Type.row(
            List.of(
                new Field("tags", Type.array(Type.VARCHAR)),
                new Field("score", Type.DOUBLE),
                new Field("raw", Type.BINARY)));
    Type type = Type.map(Type.DATE, entry);
    Object value =
        Map.of(
            LocalDate.of(2024, 3, 1),
            List.of(Arrays.asList("say \"hi\"", null, "null"), Double.NaN, new byte[] {1, 2}));

    String text = ValueText.format(type, value);

    assertThat(text)
        .isEqualTo(
            """
            {"2024-03-01":{"tags":["say \\"hi\\"",null,"null"],"score":"NaN","raw":"AQI="}}""");
    assertThat(ValueOrder.compare(ValueText.parse(type, text), value)).isZero();
    for (String bad : List.of("[1", "[1] 2", "[1.5]", "[[1]]", "1", "")) {
      assertThat(ValueText.parseOrNull(Type.array(Type.INT), bad)).as(bad).isNull();
    }
  }

  @Test
  void boxedTextSortsAsItsBytesDo() {
    List<String> texts = List.of("", "A", "a", "ab", "é", "\uFFFD", "😀", "😁");
    BytesVector vector = (BytesVector) Vector.of(Type.VARCHAR, texts);
    for (int i = 0; i < texts.size(); i++) {
      for (int j = 0; j < texts.size(); j++) {
        assertThat(Integer.signum(ValueOrder.compare(texts.get(i), texts.get(j))))
            .isEqualTo(Integer.signum(vector.compare(i, vector, j)))
            .isEqualTo(Integer.compare(i, j));
      }
    }
  }
}
