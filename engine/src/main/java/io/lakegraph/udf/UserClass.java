package io.lakegraph.udf;

import static java.util.Objects.requireNonNull;

import io.lakegraph.data.ValueText;
import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The class that a function's name stands for. All of its code is run through here. */
public record UserClass(String name, Class<?> type) {
  public boolean is(Class<?> contract) {
    return contract.isAssignableFrom(type);
  }

  public <T> T newInstance(Class<T> contract) {
    try {
      return type.asSubclass(contract).getConstructor().newInstance();
    } catch (InvocationTargetException e) {
      throw failure("", requireNonNull(e.getCause()));
    } catch (ReflectiveOperationException e) {
      throw new LakegraphException(
              ErrorCode.USER_CODE,
              "the class '" + type.getName() + "' cannot be instantiated",
              "Make it public and not abstract, with a public constructor that takes nothing.")
          .causedBy(e);
    } catch (LinkageError e) {
      throw failure("", e.getCause() == null ? e : e.getCause());
    }
  }

  /** Runs the user's code; whatever it throws becomes one error that names the function. */
  public <T> T run(Supplier<T> code) {
    return run(null, code);
  }

  /** As the other {@code run}; the error names the arguments too. */
  public <T> T run(@Nullable Arguments arguments, Supplier<T> code) {
    try {
      return code.get();
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      if (e instanceof LakegraphException ours && ours.code() == ErrorCode.CANCELLED) {
        throw ours;
      }
      throw failure(
          arguments == null ? "" : " on " + ValueText.abbreviate(arguments.values().toString()), e);
    }
  }

  private LakegraphException failure(String circumstance, Throwable thrown) {
    String what = thrown instanceof LakegraphException ours ? ours.reason() : thrown.toString();
    String place =
        Arrays.stream(thrown.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith(type.getName()))
            .findFirst()
            .map(frame -> "It was thrown in " + frame + ".")
            .orElse(null);
    return new LakegraphException(
            ErrorCode.USER_CODE,
            "function '" + name + "' failed" + circumstance + ": " + what,
            place)
        .causedBy(thrown);
  }

  @Override
  public String toString() {
    return name;
  }
}
