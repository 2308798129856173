package io.lakegraph.plan;

import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import java.util.List;

/** A node that brings its own operator, as those of patterns and algorithms do. */
public interface Executable extends PlanNode {
  /** Its rows, given those of its inputs. No work is done before the flow is run. */
  Flow flow(List<Flow> inputs, Job job);
}
