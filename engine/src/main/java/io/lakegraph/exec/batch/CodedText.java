package io.lakegraph.exec.batch;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.BytesVector;
import io.lakegraph.data.Vector;
import io.lakegraph.exec.hash.KeyTable;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the dictionary codes of text with few distinct values while its rows are held. Picking a
 * row then costs one cache miss instead of three, and grouping by it needs no hashing.
 */
final class CodedText {
  private static final int SMALL_DICTIONARY_BYTES = 1 << 15;
  private static final int LEAST_ROWS_PER_ENTRY = 4;

  private CodedText() {}

  static boolean hasSmallDictionary(BytesVector text) {
    return text.coding() != null && text.bytes().length <= SMALL_DICTIONARY_BYTES;
  }

  /** The parts under one dictionary; null if a part has none, or if merging them would not pay. */
  static @Nullable BytesVector concat(List<BytesVector> parts, int rows) {
    IdentityHashMap<BytesVector, int[]> newCodes = new IdentityHashMap<>();
    KeyTable merged = mergeDictionaries(parts, rows, newCodes);
    if (merged == null) {
      return null;
    }
    int[] codes = new int[rows];
    boolean[] nulls = null;
    int done = 0;
    for (BytesVector part : parts) {
      BytesVector.Coding coding = requireNonNull(part.coding());
      int[] translation = requireNonNull(newCodes.get(coding.dictionary()));
      for (int row = 0; row < part.size(); row++) {
        codes[done + row] = translation[coding.codes()[row]];
      }
      boolean[] partNulls = part.nulls();
      if (partNulls != null) {
        nulls = nulls == null ? new boolean[rows] : nulls;
        System.arraycopy(partNulls, 0, nulls, done, part.size());
      }
      done += part.size();
    }
    return ((BytesVector) merged.keys(0, merged.size())[0]).lookUp(codes, nulls);
  }

  private static @Nullable KeyTable mergeDictionaries(
      List<BytesVector> parts, int rows, IdentityHashMap<BytesVector, int[]> newCodes) {
    KeyTable merged = KeyTable.of(List.of(parts.get(0).type()));
    long entries = 0;
    for (BytesVector part : parts) {
      BytesVector.Coding coding = part.coding();
      if (coding == null) {
        return null;
      }
      BytesVector dictionary = coding.dictionary();
      if (!newCodes.containsKey(dictionary)) {
        entries += dictionary.size();
        if (entries * LEAST_ROWS_PER_ENTRY > rows) {
          return null;
        }
        int[] translation = new int[dictionary.size()];
        merged.add(new Vector[] {dictionary}, translation.length, translation);
        newCodes.put(dictionary, translation);
      }
    }
    return merged;
  }
}
