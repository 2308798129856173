package io.lakegraph.live;

import io.lakegraph.connector.PartChanges;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A label's part groups during a refresh, by their positions, and which must be read again. */
final class Groups {
  private final List<PartGroup> groups;
  private final Map<String, Integer> byPart = new HashMap<>();
  private final Int2IntMap byTag = new Int2IntOpenHashMap();
  private final Set<String> newParts = new HashSet<>();
  private final BitSet stale = new BitSet();

  Groups(List<PartGroup> before, PartChanges changes, boolean filtered) {
    groups = new ArrayList<>(before);
    Set<String> rewritten = new HashSet<>(changes.rewritten());
    for (PartChanges.Regrouping regrouping : changes.regroupings()) {
      regroup(regrouping, filtered, rewritten);
    }
    for (int group = 0; group < groups.size(); group++) {
      for (String part : groups.get(group).parts()) {
        byPart.put(part, group);
      }
      for (int tag : groups.get(group).tags()) {
        byTag.put(tag, group);
      }
    }
    rewritten.forEach(this::readAgain);
    for (String part : changes.appended().keySet()) {
      int group = of(part);
      if (group < 0 || get(group).sharesIds() || get(group).repeatsKeys()) {
        readAgain(part);
      }
    }
    for (String part : changes.rearranged()) {
      // Where all else is equal, the order of rows picks the winner among duplicates.
      if (of(part) >= 0 && get(of(part)).sharesIds()) {
        readAgain(part);
      }
    }
  }

  private void regroup(PartChanges.Regrouping regrouping, boolean filtered, Set<String> rewritten) {
    Set<String> from = new HashSet<>(regrouping.from());
    Set<String> unknown = new HashSet<>(from);
    List<PartGroup> merged = new ArrayList<>();
    List<PartGroup> others = new ArrayList<>();
    for (PartGroup group : groups) {
      (Collections.disjoint(from, group.parts()) ? others : merged).add(group);
      group.parts().forEach(unknown::remove);
    }
    if (unknown.isEmpty() && Collections.disjoint(rewritten, from)) {
      others.add(PartGroup.merge(merged, regrouping, filtered));
      groups.clear();
      groups.addAll(others);
    } else {
      rewritten.addAll(from);
      rewritten.addAll(regrouping.to());
    }
  }

  int size() {
    return groups.size();
  }

  PartGroup get(int group) {
    return groups.get(group);
  }

  /** -1 for a part that the label has not read. */
  int of(String part) {
    return byPart.getOrDefault(part, -1);
  }

  int ofTag(long tag) {
    return byTag.get((int) tag);
  }

  int unusedTag() {
    return byTag.keySet().intStream().max().orElse(-1) + 1;
  }

  void readAgain(String part) {
    if (of(part) < 0) {
      newParts.add(part);
    } else {
      readAgain(of(part));
    }
  }

  /** The rows of a repeated id are ranked together, so all groups that have any go together. */
  void readAgain(int group) {
    if (!stale.get(group) && get(group).sharesIds()) {
      for (int other = 0; other < groups.size(); other++) {
        stale.set(other, stale.get(other) || get(other).sharesIds());
      }
    }
    stale.set(group);
  }

  boolean isStale(int group) {
    return stale.get(group);
  }

  boolean areAllStale() {
    return stale.cardinality() == groups.size();
  }

  /** Some of them may be gone from the table. */
  Set<String> partsToRead() {
    Set<String> parts = new HashSet<>(newParts);
    stale.stream().forEach(group -> parts.addAll(get(group).parts()));
    return parts;
  }

  LongSet staleTags() {
    LongSet tags = new LongOpenHashSet();
    stale.stream().forEach(group -> get(group).tags().forEach(tag -> tags.add(tag.longValue())));
    return tags;
  }
}
