package io.lakegraph.exec.hash;

import io.lakegraph.data.DoubleOrder;
import io.lakegraph.data.Kind;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keys of several columns, packed into as few longs as they fit. Text and boxed values are packed
 * as their numbers in a table of their own column.
 */
final class CompositeKeyTable extends KeyTable {
  private static final int NUMBER_BITS = 31;

  private final Column[] columns;
  private final int width;
  private final KeyTable packed;

  /** Some bits of one word. */
  private record Bits(int word, int shift, int count) {
    long read(long value) {
      return (value >>> shift) & (-1L >>> (Long.SIZE - count));
    }
  }

  /**
   * A value of 64 bits has a flag for NULL. A narrower one is stored as its distance from {@code
   * origin}, which no value reaches, and so 0 is NULL or, with a dictionary, a value it lacks.
   */
  private record Column(
      Type type,
      Bits value,
      @Nullable Bits nullFlag,
      long origin,
      @Nullable ValueKeyTable dictionary) {}

  CompositeKeyTable(List<Type> types) {
    int[] used = new int[2 * types.size()];
    columns = new Column[types.size()];
    for (int i = 0; i < columns.length; i++) {
      Type type = types.get(i);
      int bits = bitsOf(type);
      boolean isNumber = type.layout() == Kind.Layout.LONG || type.isFloating();
      columns[i] =
          new Column(
              type,
              allocate(used, bits),
              bits == Long.SIZE ? allocate(used, 1) : null,
              type.kind() == Kind.INT ? Integer.MIN_VALUE - 1L : -1,
              isNumber ? null : new ValueKeyTable(type));
    }
    width = (int) Arrays.stream(used).filter(bits -> bits > 0).count();
    packed = width == 1 ? new LongKeyTable(Type.BIGINT) : new WordKeyTable(width);
  }

  private static int bitsOf(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> 2;
      case INT -> Integer.SIZE + 1;
      case VERTEX -> Integer.SIZE;
      default -> type.layout() == Kind.Layout.LONG || type.isFloating() ? Long.SIZE : NUMBER_BITS;
    };
  }

  private static Bits allocate(int[] used, int count) {
    int word = 0;
    while (used[word] + count > Long.SIZE) {
      word++;
    }
    used[word] += count;
    return new Bits(word, used[word] - count, count);
  }

  @Override
  public int size() {
    return packed.size();
  }

  @Override
  public void add(Vector[] keys, int count, int[] numbers) {
    packed.add(pack(keys, count, numbers, true), count, numbers);
  }

  @Override
  public void find(Vector[] keys, int count, int[] numbers) {
    packed.find(pack(keys, count, numbers, false), count, numbers);
  }

  private Vector[] pack(Vector[] keys, int count, int[] scratch, boolean adding) {
    long[][] words = new long[width][];
    for (int i = 0; i < columns.length; i++) {
      Column column = columns[i];
      if (column.dictionary == null) {
        packNumbers(column, keys[i], count, words);
        continue;
      }
      if (adding) {
        column.dictionary.add(new Vector[] {keys[i]}, count, scratch);
      } else {
        column.dictionary.find(new Vector[] {keys[i]}, count, scratch);
      }
      long[] word = word(words, column.value.word, count);
      int shift = column.value.shift;
      for (int row = 0; row < count; row++) {
        word[row] |= (scratch[row] + 1L) << shift;
      }
    }
    Vector[] vectors = new Vector[width];
    for (int i = 0; i < width; i++) {
      vectors[i] = new LongVector(Type.BIGINT, word(words, i, count), count, null);
    }
    return vectors;
  }

  private static void packNumbers(Column column, Vector key, int count, long[][] words) {
    long[] codes = DoubleOrder.codes(key);
    boolean[] nulls = key.nulls();
    Bits flag = column.nullFlag;
    if (flag != null && nulls == null) {
      words[column.value.word] = codes;
      return;
    }
    long[] word = word(words, column.value.word, count);
    long origin = flag == null ? column.origin : 0;
    int shift = column.value.shift;
    for (int row = 0; row < count; row++) {
      word[row] |= nulls != null && nulls[row] ? 0 : (codes[row] - origin) << shift;
    }
    if (flag != null && nulls != null) {
      long[] flags = word(words, flag.word, count);
      for (int row = 0; row < count; row++) {
        flags[row] |= nulls[row] ? 1L << flag.shift : 0;
      }
    }
  }

  private static long[] word(long[][] words, int index, int count) {
    if (words[index] == null) {
      words[index] = new long[count];
    }
    return words[index];
  }

  @Override
  public Vector[] keys(int from, int count) {
    Vector[] words = packed.keys(from, count);
    Vector[] keys = new Vector[columns.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = unpack(columns[i], words, count);
    }
    return keys;
  }

  private static Vector unpack(Column column, Vector[] words, int count) {
    long[] word = ((LongVector) words[column.value.word]).values();
    if (column.dictionary != null) {
      int[] numbers = new int[count];
      Arrays.setAll(numbers, row -> (int) column.value.read(word[row]) - 1);
      return column.dictionary.keys(numbers);
    }
    Bits flag = column.nullFlag;
    long[] flags = flag == null ? word : ((LongVector) words[flag.word]).values();
    long origin = flag == null ? column.origin : 0;
    long[] codes = new long[count];
    boolean[] nulls = null;
    for (int row = 0; row < count; row++) {
      long stored = column.value.read(word[row]);
      if (flag == null ? stored == 0 : flag.read(flags[row]) == 1) {
        nulls = nulls == null ? new boolean[count] : nulls;
        nulls[row] = true;
      } else {
        codes[row] = stored + origin;
      }
    }
    return DoubleOrder.vector(column.type, codes, nulls);
  }

  @Override
  long variableLength() {
    long longest = (long) size() * width;
    for (Column column : columns) {
      longest =
          Math.max(longest, column.dictionary == null ? 0 : column.dictionary.variableLength());
    }
    return longest;
  }

  @Override
  public long estimatedBytes() {
    long total = packed.estimatedBytes();
    for (Column column : columns) {
      total += column.dictionary == null ? 0 : column.dictionary.estimatedBytes();
    }
    return total;
  }
}
