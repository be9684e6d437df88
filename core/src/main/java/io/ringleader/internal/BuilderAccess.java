package io.ringleader.internal;

import static java.util.Objects.requireNonNull;

import io.ringleader.spi.ClusterBuilder;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets the test kit read a builder's settings, without a method that the API would have to keep.
 */
public final class BuilderAccess {
  private static volatile @Nullable BiFunction<ClusterBuilder<?>, Supplier<String>, Settings>
      reader;

  private BuilderAccess() {}

  /** The builder class calls this when it is loaded. */
  public static void grant(BiFunction<ClusterBuilder<?>, Supplier<String>, Settings> access) {
    reader = access;
  }

  /** Returns the checked settings, with the generated name if the builder has none. */
  public static Settings settings(ClusterBuilder<?> builder, Supplier<String> generatedName) {
    return requireNonNull(reader).apply(builder, generatedName);
  }
}
