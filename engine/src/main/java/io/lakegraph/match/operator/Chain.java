package io.lakegraph.match.operator;

import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.Job;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One to three hops that link two bound vertices.
 *
 * @param middles the vertex after each hop but the last
 * @param anchor the end that tends to stay the same from one row to the next
 */
public record Chain(Symbol from, List<Hop> hops, List<Middle> middles, Symbol anchor)
    implements Shape {
  /** A vertex inside the chain, and what it has to meet. */
  public record Middle(Symbol vertex, @Nullable VertexFilter filter) {}

  @Override
  public List<Symbol> ends() {
    return List.of(from, anchor);
  }

  @Override
  public Supplier<Counter> prepare(Job job, boolean anyIsEnough) {
    load(job);
    return () -> new ChainCounter(this, job, anyIsEnough);
  }

  /** The same walks, anchored at the other end. */
  Chain reversed() {
    List<Hop> backward = new ArrayList<>();
    hops.forEach(hop -> backward.add(0, hop.reversed()));
    List<Middle> between = new ArrayList<>(middles);
    Collections.reverse(between);
    return new Chain(anchor, backward, between, from);
  }

  /** Builds the filters on all of the job's threads, before the workers ask for them. */
  void load(Job job) {
    for (Middle middle : middles) {
      VertexFilter.bits(middle.filter(), job);
    }
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(VertexFilter.describe(from, null));
    for (int i = 0; i < middles.size(); i++) {
      Middle middle = middles.get(i);
      text.append(hops.get(i)).append(VertexFilter.describe(middle.vertex(), middle.filter()));
    }
    return text.append(hops.get(middles.size()))
        .append(VertexFilter.describe(anchor, null))
        .toString();
  }
}
