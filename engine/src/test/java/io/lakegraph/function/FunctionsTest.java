package io.lakegraph.function;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegraph.data.Type;
import io.lakegraph.data.ValueText;
import io.lakegraph.data.Vector;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.expr.Evaluator;
import io.lakegraph.expr.Expr;
import io.lakegraph.expr.Literal;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FunctionsTest {
  private static final Set<String> SYNTAX =
      Set.of("array", "map", "row", "not", "negate", "in", "ilike");

  @Test
  void theManualListsEveryFunction() throws IOException {
    Path here = Path.of("").toAbsolutePath();
    Path root = Files.exists(here.resolve("docs")) ? here : requireNonNull(here.getParent());
    String manual = Files.readString(root.resolve("docs/functions.md"));
    for (String name : Functions.names()) {
      if (name.matches("\\w+") && !SYNTAX.contains(name)) {
        assertThat(manual.contains("`" + name + "(")).as(name).isTrue();
      }
    }
  }

  /** Any mix of arguments gives a value of the declared type or a clear error, never a crash. */
  @Test
  void noArgumentsCrashAFunction() {
    List<Expr> samples = samples();
    Random random = new Random(1);
    for (String name : Functions.names()) {
      int answered = 0;
      for (int trial = 0; trial < 1_500; trial++) {
        List<Expr> arguments = new ArrayList<>();
        for (int count = trial % 5; count > 0; count--) {
          arguments.add(samples.get(random.nextInt(samples.size())));
        }
        try {
          Expr call = Functions.call(name, arguments);
          Object value = Evaluator.constant(call);
          Object stored = Vector.of(call.type(), Arrays.asList(new Object[] {value})).get(0);
          assertThat(ValueText.format(call.type(), stored))
              .isEqualTo(ValueText.format(call.type(), value));
          answered++;
        } catch (LakegraphException refusal) {
          assertThat(refusal.code()).isNotEqualTo(ErrorCode.INTERNAL);
        } catch (RuntimeException crash) {
          throw new AssertionError(name + arguments, crash);
        }
      }
      assertThat(answered).as("calls of %s that were answered", name).isPositive();
    }
  }

  private static List<Expr> samples() {
    List<Expr> samples = new ArrayList<>(List.of(Literal.NULL, Literal.TRUE));
    LongStream.of(0, 2, -1, Long.MAX_VALUE, Long.MIN_VALUE)
        .forEach(n -> samples.add(Literal.of(n)));
    Stream.of("", "day", "a,😀(b", "3", "2024-02-29", "%\\")
        .forEach(s -> samples.add(Literal.of(s)));
    samples.add(new Literal((long) Integer.MIN_VALUE, Type.INT));
    samples.add(new Literal(Double.NaN, Type.DOUBLE));
    samples.add(new Literal(-Double.MAX_VALUE, Type.DOUBLE));
    samples.add(new Literal(1.5, Type.FLOAT));
    samples.add(new Literal(new BigDecimal("-9.95"), Type.decimal(3, 2)));
    samples.add(new Literal(new byte[] {-1, 0}, Type.BINARY));
    samples.add(new Literal(LocalDate.of(9999, 12, 31), Type.DATE));
    samples.add(new Literal(LocalTime.NOON, Type.TIME));
    samples.add(new Literal(LocalDateTime.of(1969, 12, 31, 23, 59), Type.TIMESTAMP));
    samples.add(new Literal(Arrays.asList(2L, null, 2L), Type.array(Type.INT)));
    samples.add(new Literal(List.of(List.of("a")), Type.array(Type.array(Type.VARCHAR))));
    samples.add(new Literal(List.of(), Type.array(Type.NULL)));
    samples.add(new Literal(Map.of("day", 1.0), Type.map(Type.VARCHAR, Type.DOUBLE)));
    samples.add(Functions.call("row", Literal.of(1), Literal.of("a")));
    return samples;
  }
}
