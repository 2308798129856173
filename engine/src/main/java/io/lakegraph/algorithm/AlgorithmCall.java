package io.lakegraph.algorithm;

import io.lakegraph.algorithm.Computation.Column;
import io.lakegraph.data.Batch;
import io.lakegraph.data.LongVector;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.expr.Symbol;
import io.lakegraph.flow.BatchConsumer;
import io.lakegraph.flow.Flow;
import io.lakegraph.flow.Job;
import io.lakegraph.plan.Executable;
import io.lakegraph.plan.LeafNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** A CALL in a plan. It runs the algorithm, and shows the vertices in its rows by id and label. */
final class AlgorithmCall implements LeafNode, Executable {
  private final Selection selection;
  private final Weights weights;
  private final Computation computation;
  private final boolean withLabels;
  private final List<Symbol> outputs = new ArrayList<>();

  AlgorithmCall(Selection selection, Computation computation) {
    this.selection = selection;
    weights = new Weights(selection, computation.weighsFirstProperty());
    this.computation = computation;
    withLabels = selection.arguments().flag(Parameter.WITH_LABEL);
    Type idType = new VertexIds(selection).type();
    List<Symbol> labels = new ArrayList<>();
    for (Column column : computation.columns()) {
      outputs.add(new Symbol(column.name(), Objects.requireNonNullElse(column.type(), idType)));
      if (withLabels && column.holdsVertices()) {
        labels.add(new Symbol(column.name() + "_label", Type.VARCHAR));
      }
    }
    outputs.addAll(labels);
  }

  @Override
  public List<Symbol> outputs() {
    return Collections.unmodifiableList(outputs);
  }

  @Override
  public String describe() {
    return "Call " + selection.arguments() + " on " + selection.graph().name();
  }

  @Override
  public Flow flow(List<Flow> inputs, Job job) {
    return consumers -> {
      if (selection.vertexCount() > 0) {
        job.progress().start(selection.arguments().toString(), 0);
        Subgraph graph = new Subgraph(selection, weights, computation.numbering(), job);
        computation.rows().apply(graph).run(worker -> showing(graph, consumers.apply(worker)));
      }
    };
  }

  private BatchConsumer showing(Subgraph graph, BatchConsumer out) {
    return new BatchConsumer() {
      @Override
      public boolean accept(Batch batch) {
        return out.accept(show(graph, batch));
      }

      @Override
      public void finish() {
        out.finish();
      }
    };
  }

  private Batch show(Subgraph graph, Batch batch) {
    Vector[] shown = new Vector[outputs.size()];
    int nextLabel = batch.columnCount();
    for (int column = 0; column < batch.columnCount(); column++) {
      Type type = outputs.get(column).type();
      Vector values = batch.column(column);
      if (!computation.columns().get(column).holdsVertices()) {
        shown[column] = values.with(type, values.nulls());
        continue;
      }
      long[] vertices = ((LongVector) values).values();
      int[] numbers = new int[batch.size()];
      for (int row = 0; row < numbers.length; row++) {
        numbers[row] = graph.inGraph((int) vertices[row]);
      }
      shown[column] = graph.ids().of(numbers, numbers.length, type);
      if (withLabels) {
        shown[nextLabel++] = graph.ids().labelsOf(numbers, numbers.length);
      }
    }
    return new Batch(batch.size(), shown);
  }
}
