package io.lakegraph.algorithm.kernel;

import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;

/**
 * The Jaccard similarity of vertices: their shared neighbours over all neighbours of the two. To
 * find a vertex's most similar ones, it walks to each neighbour and back, counting the arrivals at
 * every other vertex, and keeps the best in a heap. The graph is simple. For one thread.
 */
public final class Similarity {
  private final Csr graph;
  private final Csr reverse;
  private final int[] ranks;
  private final int[] arrivals;
  private final int[] candidates;
  private final double[] scores;
  private final IntHeapPriorityQueue best;

  /** Of two equally similar vertices, the one of lower rank is the better. */
  public Similarity(Csr graph, Csr reverse, int[] ranks) {
    this.graph = graph;
    this.reverse = reverse;
    this.ranks = ranks;
    arrivals = new int[graph.size()];
    candidates = new int[graph.size()];
    scores = new double[graph.size()];
    best = new IntHeapPriorityQueue(this::compare);
  }

  /** The other vertices that share a neighbour with this one: at most k, the best first. */
  public int[] mostSimilar(int vertex, int k) {
    int count = 0;
    for (int edge = graph.first(vertex); edge < graph.end(vertex); edge++) {
      int neighbour = graph.target(edge);
      for (int back = reverse.first(neighbour), end = reverse.end(neighbour); back < end; back++) {
        int other = reverse.target(back);
        if (other != vertex && arrivals[other]++ == 0) {
          candidates[count++] = other;
        }
      }
    }
    for (int i = 0; i < count; i++) {
      int other = candidates[i];
      scores[other] = jaccard(arrivals[other], graph.degree(vertex), graph.degree(other));
      arrivals[other] = 0;
      if (best.size() < k) {
        best.enqueue(other);
      } else if (compare(other, best.firstInt()) > 0) {
        best.dequeueInt();
        best.enqueue(other);
      }
    }
    int[] similar = new int[best.size()];
    for (int i = similar.length - 1; i >= 0; i--) {
      similar[i] = best.dequeueInt();
    }
    return similar;
  }

  /** The similarity of a vertex that the last search returned. */
  public double score(int other) {
    return scores[other];
  }

  private int compare(int one, int other) {
    int byScore = Double.compare(scores[one], scores[other]);
    return byScore != 0 ? byScore : Integer.compare(ranks[other], ranks[one]);
  }

  /** 0 for two vertices without neighbours. */
  public static double jaccard(int shared, int oneDegree, int otherDegree) {
    return shared == 0 ? 0 : shared / ((double) oneDegree + otherDegree - shared);
  }
}
