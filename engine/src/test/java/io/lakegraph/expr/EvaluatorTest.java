package io.lakegraph.expr;

import static io.lakegraph.function.Functions.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Kind;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class EvaluatorTest {
  private static final List<Long> EDGES =
      List.of(
          Long.MIN_VALUE,
          Long.MIN_VALUE + 1,
          -(1L << 32),
          -7L,
          -1L,
          0L,
          1L,
          7L,
          1L << 31,
          1L << 32,
          Long.MAX_VALUE - 1,
          Long.MAX_VALUE);
  private static final Map<String, IntPredicate> COMPARISONS =
      Map.of(
          "<", order -> order < 0,
          "<=", order -> order <= 0,
          "=", order -> order == 0,
          "<>", order -> order != 0,
          ">=", order -> order >= 0,
          ">", order -> order > 0);

  private final Symbol x = new Symbol("x", Type.BIGINT);
  private final Symbol y = new Symbol("y", Type.BIGINT);

  private static List<@Nullable Object> evaluate(
      Expr expr, List<Symbol> layout, Vector... columns) {
    Batch batch = new Batch(columns[0].size(), columns);
    Evaluator evaluator = Evaluator.compile(expr, layout);
    Vector result = evaluator.evaluate(batch);
    List<@Nullable Object> values = new ArrayList<>();
    IntStream.range(0, result.size()).forEach(row -> values.add(result.get(row)));
    if (expr.type().equals(Type.BOOLEAN)) {
      int[] rows = new int[batch.size()];
      int count = evaluator.select(batch, rows);
      assertThat(Arrays.copyOf(rows, count))
          .as("the rows that %s selects", expr)
          .isEqualTo(
              IntStream.range(0, batch.size())
                  .filter(row -> Boolean.TRUE.equals(values.get(row)))
                  .toArray());
    }
    return values;
  }

  private static Vector longs(@Nullable Long... values) {
    return Vector.of(Type.BIGINT, Arrays.asList(values));
  }

  @Test
  void comparisonsAreRightAtTheEndsOfEachRange() {
    checkComparisons(Type.BIGINT, EDGES);
    checkComparisons(
        Type.DOUBLE,
        List.of(
            Double.NEGATIVE_INFINITY,
            -1.5,
            -Double.MIN_VALUE,
            0.0,
            Double.MIN_VALUE,
            2.0,
            Double.POSITIVE_INFINITY,
            Double.NaN));
    checkComparisons(
        Type.VARCHAR,
        List.of("", "\0", "a", "a\0", "aa", "abcdefgh", "abcdefgh0", "abcdefgh1", "b", "é", "😀"));
  }

  private static void checkComparisons(Type type, List<?> ascending) {
    Symbol left = new Symbol("left", type);
    Symbol right = new Symbol("right", type);
    Vector column = Vector.of(type, ascending);
    for (int i = 0; i < ascending.size(); i++) {
      int pivot = i;
      Literal literal = new Literal(ascending.get(i), type);
      Vector repeated = Vector.constant(type, literal.value(), ascending.size());
      COMPARISONS.forEach(
          (sign, passes) -> {
            List<Boolean> expected =
                IntStream.range(0, column.size())
                    .mapToObj(row -> passes.test(row - pivot))
                    .toList();
            for (Expr other : List.of(literal, right)) {
              assertThat(evaluate(call(sign, left, other), List.of(left, right), column, repeated))
                  .as("%s %s", sign, literal)
                  .isEqualTo(expected);
            }
          });
    }
  }

  @Test
  void integerArithmeticIsExactOrFails() {
    Map<String, BinaryOperator<BigInteger>> operators =
        Map.of(
            "+", BigInteger::add,
            "-", BigInteger::subtract,
            "*", BigInteger::multiply,
            "/", BigInteger::divide,
            "%", BigInteger::remainder);
    operators.forEach(
        (sign, exact) ->
            EDGES.forEach(a -> EDGES.forEach(b -> checkArithmetic(sign, exact, a, b))));
  }

  private void checkArithmetic(String sign, BinaryOperator<BigInteger> exact, long a, long b) {
    Supplier<List<@Nullable Object>> run =
        () -> evaluate(call(sign, x, y), List.of(x, y), longs(a), longs(b));
    String shown = a + " " + sign + " " + b;
    if (b == 0 && "/%".contains(sign)) {
      assertThatThrownBy(run::get).hasMessageContaining("division by zero in " + shown);
      return;
    }
    BigInteger expected = exact.apply(BigInteger.valueOf(a), BigInteger.valueOf(b));
    if (expected.bitLength() < Long.SIZE) {
      assertThat(run.get()).as(shown).containsExactly(expected.longValue());
    } else {
      assertThatThrownBy(run::get).hasMessageContaining(shown + " overflows BIGINT");
    }
  }

  @Test
  void doublesRoundAsTheirPrintedDigitsDo() {
    Symbol value = new Symbol("value", Type.DOUBLE);
    List<Double> values = new ArrayList<>();
    Random random = new Random(3);
    for (int i = 0; i < 5_000; i++) {
      long digits = random.nextLong() >> random.nextInt(10, 60);
      values.add(BigDecimal.valueOf(digits, random.nextInt(8)).doubleValue());
    }
    Map.of("round", RoundingMode.HALF_UP, "trunc", RoundingMode.DOWN)
        .forEach(
            (name, mode) -> {
              for (int digits = -1; digits < 7; digits++) {
                int scale = digits;
                Expr rounded = call(name, value, Literal.of(digits));
                assertThat(evaluate(rounded, List.of(value), Vector.of(Type.DOUBLE, values)))
                    .isEqualTo(
                        values.stream()
                            .map(
                                exact ->
                                    BigDecimal.valueOf(exact).setScale(scale, mode).doubleValue())
                            .toList());
              }
            });
  }

  @Test
  void whatLiesUnderANullNeverRaises() {
    Vector hidden =
        new LongVector(Type.BIGINT, new long[] {Long.MIN_VALUE, 0}, 2, new boolean[] {true, true});
    List<Expr> exprs =
        List.of(
            call("+", x, x),
            call("*", x, x),
            call("/", Literal.of(1), x),
            call("/", new Literal(1.0, Type.DOUBLE), x),
            call("abs", x),
            call("exp", call("negate", x)),
            call("substring", Literal.of("abc"), x, x),
            Cast.explicit(x, Type.INT),
            Cast.explicit(x, Type.TIMESTAMP));
    for (Expr expr : exprs) {
      assertThat(evaluate(expr, List.of(x), hidden)).as("%s", expr).containsExactly(null, null);
    }
  }

  @Test
  void aBranchSeesOnlyTheRowsThatReachIt() {
    Expr isZero = call("=", x, Literal.of(0));
    Expr quotient = call("/", Literal.of(12), x);
    Expr isLarge = call(">", quotient, Literal.of(3));
    Vector column = longs(3L, 0L, null, 6L);

    assertThat(evaluate(call("if", isZero, Literal.of(-1), quotient), List.of(x), column))
        .containsExactly(4L, -1L, null, 2L);
    assertThat(evaluate(Exprs.or(List.of(isZero, isLarge)), List.of(x), column))
        .containsExactly(true, true, null, false);
    assertThat(evaluate(Exprs.and(List.of(call("not", isZero), isLarge)), List.of(x), column))
        .containsExactly(true, false, null, false);
    assertThat(evaluate(call("coalesce", x, quotient, Literal.of(9)), List.of(x), column))
        .containsExactly(3L, 0L, 9L, 6L);
  }

  @Test
  void oneEvaluatorServesBatchesOfAnySize() {
    Evaluator evaluator =
        Evaluator.compile(
            call(">", call("coalesce", call("+", x, Literal.of(1)), x), Literal.of(2)), List.of(x));
    for (int size : new int[] {0, 5, 3000, 1, 0, 4}) {
      Vector column = Vector.of(Type.BIGINT, LongStream.range(0, size).boxed().toList());
      assertThat(evaluator.filter(new Batch(size, column)).size()).isEqualTo(Math.max(0, size - 2));
      assertThat(evaluator.evaluate(new Batch(size, column)).size()).isEqualTo(size);
    }
  }

  @Test
  void aComparisonKeepsItsColumnBare() {
    Symbol day = new Symbol("day", Type.DATE);
    Literal half = new Literal(new BigDecimal("2.5"), Type.decimal(2, 1));

    assertThat(call("<", half, x)).hasToString("(x > 2)");
    assertThat(call(">=", x, half)).hasToString("(x >= 3)");
    assertThat(call("=", x, Literal.of("7"))).isEqualTo(call("=", x, Literal.of(7)));
    assertThat(call("<", day, Literal.of("2024-03-01")).children())
        .containsExactly(day, new Literal(LocalDate.of(2024, 3, 1), Type.DATE));
  }

  @Test
  void foldingLeavesWhatWouldFailOrVary() {
    Expr fails = call("/", Literal.of(1), Literal.of(0));
    Expr small = call("<", x, call("+", Literal.of(1), Literal.of(2)));

    assertThat(Constants.fold(fails)).isEqualTo(fails);
    assertThat(Constants.fold(call("rand"))).isInstanceOf(Call.class);
    assertThat(Constants.fold(call("if", Literal.FALSE, fails, x))).isEqualTo(x);
    assertThat(Constants.fold(Exprs.and(List.of(Literal.TRUE, call("not", small)))))
        .hasToString("(x >= 3)");
    assertThat(Constants.fold(call("+", x, Literal.NULL)))
        .isEqualTo(new Literal(null, Type.BIGINT));
  }

  @Test
  void storingRefusesWhatCastCutsOff() {
    Vector doubles = Vector.of(Type.DOUBLE, List.of(1.0, 0.5));

    assertThat(Casts.convert(doubles, Type.INT, Cast.Mode.EXPLICIT, "").get(1)).isEqualTo(0L);
    assertThatThrownBy(() -> Casts.convert(doubles, Type.INT, Cast.Mode.ASSIGN, "age"))
        .hasMessageStartingWith("column 'age': 0.5 does not fit INT");
    assertThatThrownBy(() -> Casts.convert(longs(1L << 31), Type.INT, Cast.Mode.ASSIGN, "vid"))
        .hasMessageStartingWith("column 'vid': 2147483648 does not fit INT");
  }

  @Test
  void elementsCompareWhateverTheirLabels() {
    Symbol person = new Symbol("a", Type.inGraph(Kind.VERTEX, "g", Set.of("person")));
    Symbol city = new Symbol("b", Type.inGraph(Kind.VERTEX, "g", Set.of("city")));

    assertThat(call("=", person, city).children()).containsExactly(person, city);
    assertThat(call("array", person, city).type().element().labels())
        .containsExactlyInAnyOrder("person", "city");
    assertThatThrownBy(() -> call("<", person, city)).hasMessageContaining("only be tested");
  }
}
