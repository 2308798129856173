package io.lakegraph.exec.hash;

import io.lakegraph.data.DoubleOrder;
import io.lakegraph.data.Kind;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keys of several columns, packed into a few longs. A number takes a whole word and a bit that says
 * whether it is NULL; a vertex or a boolean takes half a word; so does any other value, as its
 * number in a table of its own column.
 */
final class CompositeKeyTable extends KeyTable {
  private static final long HALF = 0xFFFF_FFFFL;

  private final List<Type> types;
  private final @Nullable ValueKeyTable[] dictionaries;

  /** Where each column's value starts, counted in bits across the words. */
  private final int[] valueBit;

  /** Where each column's NULL flag is, or -1 for a column of half a word. */
  private final int[] nullBit;

  private final int width;
  private final KeyTable packed;

  CompositeKeyTable(List<Type> types) {
    this.types = types;
    dictionaries = new ValueKeyTable[types.size()];
    valueBit = new int[types.size()];
    nullBit = new int[types.size()];
    int wide = (int) types.stream().filter(CompositeKeyTable::isWide).count();
    int nextWide = 0;
    int nextHalf = Long.SIZE * wide;
    int nextFlag = nextHalf + Integer.SIZE * (types.size() - wide);
    for (int column = 0; column < types.size(); column++) {
      Type type = types.get(column);
      if (isWide(type)) {
        valueBit[column] = nextWide;
        nextWide += Long.SIZE;
        nullBit[column] = nextFlag++;
      } else {
        valueBit[column] = nextHalf;
        nextHalf += Integer.SIZE;
        nullBit[column] = -1;
        dictionaries[column] = type.layout() == Kind.Layout.LONG ? null : new ValueKeyTable(type);
      }
    }
    width = (nextFlag + Long.SIZE - 1) / Long.SIZE;
    packed = width == 1 ? new LongKeyTable(Type.BIGINT) : new WordKeyTable(width);
  }

  private static boolean isWide(Type type) {
    return type.isFloating()
        || (type.layout() == Kind.Layout.LONG
            && type.kind() != Kind.VERTEX
            && type.kind() != Kind.BOOLEAN);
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
    for (int column = 0; column < keys.length; column++) {
      Vector key = keys[column];
      ValueKeyTable dictionary = dictionaries[column];
      if (nullBit[column] >= 0) {
        packWide(column, key, count, words);
        continue;
      }
      if (dictionary == null) {
        long[] values = ((LongVector) key).values();
        for (int row = 0; row < count; row++) {
          scratch[row] = key.isNull(row) ? ABSENT : (int) values[row];
        }
      } else if (adding) {
        dictionary.add(new Vector[] {key}, count, scratch);
      } else {
        dictionary.find(new Vector[] {key}, count, scratch);
      }
      int bit = valueBit[column];
      long[] word = word(words, bit / Long.SIZE, count);
      for (int row = 0; row < count; row++) {
        word[row] |= (scratch[row] & HALF) << bit;
      }
    }
    Vector[] vectors = new Vector[width];
    for (int i = 0; i < width; i++) {
      vectors[i] = new LongVector(Type.BIGINT, word(words, i, count), count, null);
    }
    return vectors;
  }

  private void packWide(int column, Vector key, int count, long[][] words) {
    long[] codes = DoubleOrder.codes(key);
    boolean[] nulls = key.nulls();
    if (nulls == null) {
      words[valueBit[column] / Long.SIZE] = codes;
      return;
    }
    long[] word = word(words, valueBit[column] / Long.SIZE, count);
    long[] flags = word(words, nullBit[column] / Long.SIZE, count);
    for (int row = 0; row < count; row++) {
      word[row] = nulls[row] ? 0 : codes[row];
      flags[row] |= nulls[row] ? 1L << nullBit[column] : 0;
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
    Vector[] keys = new Vector[types.size()];
    for (int column = 0; column < keys.length; column++) {
      long[] word = ((LongVector) words[valueBit[column] / Long.SIZE]).values();
      keys[column] =
          nullBit[column] < 0
              ? unpackHalf(column, word)
              : DoubleOrder.vector(types.get(column), word, unpackNulls(nullBit[column], words));
    }
    return keys;
  }

  private static boolean @Nullable [] unpackNulls(int bit, Vector[] words) {
    long[] flags = ((LongVector) words[bit / Long.SIZE]).values();
    boolean[] nulls = null;
    for (int row = 0; row < flags.length; row++) {
      if ((flags[row] >>> bit & 1) != 0) {
        nulls = nulls == null ? new boolean[flags.length] : nulls;
        nulls[row] = true;
      }
    }
    return nulls;
  }

  private Vector unpackHalf(int column, long[] word) {
    int[] halves = new int[word.length];
    for (int row = 0; row < word.length; row++) {
      halves[row] = (int) (word[row] >>> valueBit[column]);
    }
    ValueKeyTable dictionary = dictionaries[column];
    if (dictionary != null) {
      return dictionary.keys(halves);
    }
    VectorBuilder values = new VectorBuilder(types.get(column), halves.length);
    for (int half : halves) {
      if (half == ABSENT) {
        values.addNull();
      } else {
        values.addLong(half);
      }
    }
    return values.build();
  }

  @Override
  long variableLength() {
    long longest = (long) size() * width;
    for (ValueKeyTable dictionary : dictionaries) {
      longest = Math.max(longest, dictionary == null ? 0 : dictionary.variableLength());
    }
    return longest;
  }

  @Override
  public long estimatedBytes() {
    long total = packed.estimatedBytes();
    for (ValueKeyTable dictionary : dictionaries) {
      total += dictionary == null ? 0 : dictionary.estimatedBytes();
    }
    return total;
  }
}
