package io.lakegraph.graph.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegraph.flow.Job;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SortedPairsTest {
  @Test
  void agreesWithAStableSortOnScatteredSkewedAndNearlySortedPairs() {
    Random random = new Random(5);
    for (int count : new int[] {0, 1, 50, 150_000}) {
      for (int limit : new int[] {1, 300, 2_000_000}) {
        int[] firsts = random.ints(count, -limit, limit).map(n -> Math.max(n, 0)).toArray();
        int[] seconds = random.ints(count, 0, limit).toArray();
        int[] order = check(firsts, seconds, limit);
        int[] nearly = IntStream.range(0, count).map(i -> i < count * 0.9 ? order[i] : i).toArray();
        check(Ints.gather(firsts, nearly), Ints.gather(seconds, nearly), limit);
      }
    }
  }

  private static int[] check(int[] firsts, int[] seconds, int limit) {
    int[] order =
        IntStream.range(0, firsts.length)
            .boxed()
            .sorted(
                Comparator.<Integer>comparingInt(i -> firsts[i]).thenComparingInt(i -> seconds[i]))
            .mapToInt(i -> i)
            .toArray();
    SortedPairs sorted = SortedPairs.sort(firsts, seconds, limit, Job.withDefaults());
    assertThat(sorted.positions()).isEqualTo(order);
    assertThat(sorted.firsts()).isEqualTo(Ints.gather(firsts, order));
    assertThat(sorted.seconds()).isEqualTo(Ints.gather(seconds, order));
    return order;
  }
}
