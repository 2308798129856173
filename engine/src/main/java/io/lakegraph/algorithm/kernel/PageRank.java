package io.lakegraph.algorithm.kernel;

import io.lakegraph.flow.Job;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * PageRank by power iteration: each round, every vertex pulls a share of its in-neighbours' ranks.
 *
 * <p>Ranks are kept on the scale where they start at 1, so {@code rank = (1 - damping) * restart +
 * damping * pulled}, with restart values that average 1. The rank of a vertex with no way out is
 * either lost or handed out as the restarts are.
 */
public final class PageRank {
  /** Once the damping has shrunk an error by this factor, only rounding is left. */
  private static final double EXHAUSTED = 1e-18;

  private final Tiles edges;
  private final double damping;
  private final boolean keepsDeadEnds;
  private final double @Nullable [] restarts;
  private final Job job;
  private final double[] ranks;
  private final double[] outWeights;
  private double[] shares;
  private double[] nextShares;
  private final double[] deadEndRankByRange;
  private final double[] changeByRange;

  /** Walks restart at the sources, or anywhere if there are none. */
  public PageRank(Csr outgoing, int[] sources, double damping, boolean keepsDeadEnds, Job job) {
    int size = outgoing.size();
    edges = new Tiles(outgoing, true, job);
    this.damping = damping;
    this.keepsDeadEnds = keepsDeadEnds;
    this.job = job;
    restarts = sources.length == 0 ? null : restartsAt(sources, size);
    ranks = new double[size];
    outWeights = new double[size];
    shares = new double[size];
    nextShares = new double[size];
    deadEndRankByRange = new double[Ranges.count(size, Ranges.LENGTH)];
    changeByRange = new double[deadEndRankByRange.length];
    Ranges.forEach(job, size, (from, to, worker) -> start(outgoing, from, to));
  }

  private static double[] restartsAt(int[] sources, int size) {
    double[] restarts = new double[size];
    for (int source : sources) {
      restarts[source] += (double) size / sources.length;
    }
    return restarts;
  }

  public double[] afterRounds(int rounds) {
    for (int round = 0; round < rounds; round++) {
      round();
    }
    return ranks;
  }

  /** The ranks after the first round that moves none by more than the tolerance. */
  public double[] settled(double tolerance) {
    double error = ranks.length;
    while (round() > tolerance && error > EXHAUSTED) {
      error *= damping;
    }
    return ranks;
  }

  private void start(Csr outgoing, int from, int to) {
    for (int vertex = from; vertex < to; vertex++) {
      if (outgoing.weights == null) {
        outWeights[vertex] = outgoing.degree(vertex);
      } else {
        for (int edge = outgoing.first(vertex); edge < outgoing.end(vertex); edge++) {
          outWeights[vertex] += outgoing.weights[edge];
        }
      }
      deadEndRankByRange[from / Ranges.LENGTH] += setRank(vertex, restart(vertex));
    }
  }

  /** Returns the largest change of a rank. */
  private double round() {
    double[] spare = shares;
    shares = nextShares;
    nextShares = spare;
    double returned = keepsDeadEnds ? Arrays.stream(deadEndRankByRange).sum() / ranks.length : 0;
    double restartRank = 1 - damping + damping * returned;
    Arrays.fill(deadEndRankByRange, 0);
    edges.sum(shares, job, (from, to, pulled) -> update(from, to, pulled, restartRank));
    return Arrays.stream(changeByRange).max().orElse(0);
  }

  private void update(int from, int to, double[] pulled, double restartRank) {
    double change = 0;
    double deadEndRank = 0;
    for (int vertex = from; vertex < to; vertex++) {
      double rank = restartRank * restart(vertex) + damping * pulled[vertex - from];
      change = Math.max(change, Math.abs(rank - ranks[vertex]));
      deadEndRank += setRank(vertex, rank);
    }
    changeByRange[from / Ranges.LENGTH] = change;
    deadEndRankByRange[from / Ranges.LENGTH] = deadEndRank;
  }

  /** Returns the part of the rank that has no edge to leave by. */
  private double setRank(int vertex, double rank) {
    ranks[vertex] = rank;
    if (outWeights[vertex] == 0) {
      return rank;
    }
    nextShares[vertex] = rank / outWeights[vertex];
    return 0;
  }

  private double restart(int vertex) {
    return restarts == null ? 1 : restarts[vertex];
  }
}
