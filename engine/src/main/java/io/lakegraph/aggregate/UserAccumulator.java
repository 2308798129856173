package io.lakegraph.aggregate;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import io.lakegraph.expr.JavaValues;
import io.lakegraph.expr.Literal;
import io.lakegraph.plan.AggregateCall;
import io.lakegraph.udf.AggregateUdf;
import io.lakegraph.udf.Arguments;
import io.lakegraph.udf.UserClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a user's aggregate. A group's state leaves and returns as one ROW value. */
final class UserAccumulator extends Accumulator {
  /** A guess: the size of the user's objects cannot be told. */
  private static final int GROUP_BYTES = 128;

  private final UserClass user;
  private final AggregateUdf function;
  private final Field state;
  private final Field result;
  private AggregateUdf.@Nullable Group[] groups = {};

  UserAccumulator(AggregateCall call) {
    super(call.arguments().size() - 1);
    user = (UserClass) requireNonNull(((Literal) call.arguments().get(requiredInputs())).value());
    function = user.newInstance(AggregateUdf.class);
    List<Field> parts = new ArrayList<>();
    user.run(function::stateTypes)
        .forEach(type -> parts.add(new Field("state" + (parts.size() + 1), type)));
    state = new Field("state", Type.row(parts));
    result = new Field("result", call.output().type());
  }

  @Override
  void resize(int count) {
    groups = Arrays.copyOf(groups, count);
  }

  @Override
  void addPresent(Vector[] inputs, int[] numbers, int count) {
    Batch rows = new Batch(count, inputs);
    for (int row = 0; row < count; row++) {
      feed(numbers[row], new Arguments(rows.row(row)), AggregateUdf.Group::add);
    }
  }

  @Override
  void mergePresent(Vector[] states, int[] numbers, int count) {
    for (int row = 0; row < count; row++) {
      List<?> values = (List<?>) requireNonNull(states[0].get(row));
      feed(numbers[row], new Arguments(values), AggregateUdf.Group::merge);
    }
  }

  private void feed(int number, Arguments values, BiConsumer<AggregateUdf.Group, Arguments> step) {
    groups[number] =
        user.run(
            values,
            () -> {
              AggregateUdf.Group known = groups[number];
              AggregateUdf.Group group = known == null ? function.newGroup() : known;
              step.accept(group, values);
              return group;
            });
  }

  @Override
  public Vector[] state(int from, int count) {
    return new Vector[] {
      read(from, count, state, group -> requireNonNull(group.state(), "the state is null"))
    };
  }

  @Override
  public Vector result(int from, int count) {
    return read(from, count, result, AggregateUdf.Group::result);
  }

  private Vector read(
      int from, int count, Field field, Function<AggregateUdf.Group, @Nullable Object> part) {
    VectorBuilder values = new VectorBuilder(field.type(), count);
    for (int number = from; number < from + count; number++) {
      AggregateUdf.Group group = groups[number];
      values.add(
          group == null ? null : user.run(() -> JavaValues.stored(part.apply(group), field)));
    }
    return values.build();
  }

  @Override
  int bytesPerGroup() {
    return GROUP_BYTES;
  }
}
