package io.lakegraph.error;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Suggests what a misspelt name was meant to be. */
public final class Hints {
  private static final int MOST_NAMES_LISTED = 12;
  private static final int LONGEST_COMPARED = 200;

  private Hints() {}

  public static @Nullable String closestOrAll(String name, Collection<String> known) {
    String closest = closest(name, known);
    if (closest != null) {
      return "Did you mean '" + closest + "'?";
    }
    Set<String> names = new LinkedHashSet<>(known);
    return names.isEmpty() || names.size() > MOST_NAMES_LISTED
        ? null
        : "Choose from: " + String.join(", ", names) + ".";
  }

  /** The known name that is a slip of the hand away or, failing that, contains this one. */
  public static @Nullable String closest(String name, Collection<String> known) {
    if (name.length() > LONGEST_COMPARED) {
      return null;
    }
    String typed = name.toLowerCase(Locale.ROOT);
    int tolerance = Math.min(4, Math.max(1, typed.length() / 3));
    String best = null;
    int bestDistance = Integer.MAX_VALUE;
    for (String candidate : known) {
      String other = candidate.toLowerCase(Locale.ROOT);
      int distance = editDistance(typed, other);
      boolean near =
          (distance <= tolerance && distance < typed.length())
              || (typed.length() > 3 && other.contains(typed));
      if (near && distance < bestDistance) {
        best = candidate;
        bestDistance = distance;
      }
    }
    return best;
  }

  /** Counts insertions, deletions, replacements and swaps of neighbouring letters. */
  public static int editDistance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
