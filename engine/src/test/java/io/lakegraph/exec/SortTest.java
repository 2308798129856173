package io.lakegraph.exec;

import io.lakegraph.data.Type;
import io.lakegraph.plan.Limit;
import io.lakegraph.plan.Sort;
import io.lakegraph.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SortTest {
  @ParameterizedTest
  @EnumSource
  void agreesWithAStableSort(Route route) {
    for (int seed = 0; seed < 120; seed++) {
      Random random = new Random(seed * 7919L);
      Sort sort =
          randomSort(random, random.nextInt(500), seed % 2 == 0 ? Limit.ALL : random.nextInt(40));
      route.assertRows(sort, expected(sort));
    }
  }

  @Test
  void sortsManyRowsOnSeveralThreads() {
    for (Type type : List.of(Type.INT, Type.BIGINT, Type.DOUBLE, Type.VARCHAR, Type.BOOLEAN)) {
      Table table = Table.random(new Random(1), 80_000, 30_000, List.of(type, Type.INT));
      List<SortKey> keys =
          List.of(
              new SortKey(table.column(0), type.isInteger(), true),
              new SortKey(table.column(1), true, false));
      Sort sort = new Sort(table, keys, Limit.ALL);
      Route.TINY_BATCHES.assertRows(sort, expected(sort));
    }
  }

  private static Sort randomSort(Random random, int size, long limit) {
    int keyCount = 1 + random.nextInt(3);
    Table table =
        Table.random(
            random,
            size,
            2 + random.nextInt(1 << random.nextInt(10)),
            Route.keyTypes(random, keyCount));
    List<SortKey> keys = new ArrayList<>();
    for (int key = 0; key < keyCount; key++) {
      keys.add(new SortKey(table.column(key), random.nextBoolean(), random.nextBoolean()));
    }
    return new Sort(table, keys, limit);
  }

  private static List<List<Object>> expected(Sort sort) {
    Table table = (Table) sort.input();
    return table.rows().stream()
        .sorted(Oracle.order(sort.keys(), table.outputs()))
        .limit(sort.limit())
        .toList();
  }
}
