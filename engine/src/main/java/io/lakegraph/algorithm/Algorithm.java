package io.lakegraph.algorithm;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What CALL needs to know about an algorithm.
 *
 * @param parameters in the order of positional arguments
 * @param preparation checks a call's arguments and says what it will compute; it reads no data
 */
record Algorithm(List<Parameter> parameters, Function<Selection, Computation> preparation) {
  /** An algorithm with its own parameters first, then those that every algorithm has. */
  static Algorithm of(Function<Selection, Computation> preparation, Parameter... own) {
    List<Parameter> all = new ArrayList<>(List.of(own));
    List<String> names = new ArrayList<>();
    for (Parameter parameter : own) {
      names.add(parameter.name());
    }
    for (Parameter common :
        List.of(
            Parameter.EDGE_LABEL,
            Parameter.VERTEX_LABEL,
            Parameter.EDGE_FILTER,
            Parameter.WITH_LABEL)) {
      if (!names.contains(common.name())) {
        all.add(common);
      }
    }
    return new Algorithm(all, preparation);
  }

  String signature(String name) {
    return parameters.stream()
        .map(Parameter::toString)
        .collect(Collectors.joining(", ", name + "(", ")"));
  }
}
