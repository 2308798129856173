package io.lakegraph.expr;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegraph.data.Batch;
import io.lakegraph.data.BytesVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.function.Functions;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DictionaryFilterTest {
  private final Symbol text = new Symbol("text", Type.VARCHAR);

  private static List<Object> kept(Evaluator filter, List<String> entries, int... codes) {
    boolean[] nulls = new boolean[codes.length];
    nulls[0] = true;
    Vector coded = ((BytesVector) Vector.of(Type.VARCHAR, entries)).lookUp(codes, nulls);
    Batch rows = filter.filter(new Batch(codes.length, coded));
    return IntStream.range(0, rows.size()).mapToObj(rows.column(0)::get).toList();
  }

  @Test
  void followsEachBatchsDictionaryAndDropsNulls() {
    for (Expr condition :
        List.of(
            Functions.call("like", text, Literal.of("b%")),
            Functions.call(">", text, Literal.of("b")),
            Functions.call("in", text, Literal.of("bo"), Literal.of("bea")))) {
      Evaluator filter = Evaluator.compile(condition, List.of(text));
      assertThat(kept(filter, List.of("bo", "al", "bea"), 0, 1, 2, 0, 1))
          .containsExactly("bea", "bo");
      assertThat(kept(filter, List.of("al", "bo"), 1, 0, 1, 0)).containsExactly("bo");
    }
  }
}
