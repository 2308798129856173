package io.lakegraph.data;

import java.util.List;

/**
 * A walk through a graph: vertex numbers, and the references of the edges between them.
 *
 * @param cost the sum of the steps' COST expressions; an edge without one counts 1
 */
public record GraphPath(List<Long> vertices, List<Long> edges, double cost) {}
