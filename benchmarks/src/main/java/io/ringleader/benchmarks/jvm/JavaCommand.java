package io.ringleader.benchmarks.jvm;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Makes the command lines of member JVMs. All get the same flags and the same logging, and each
 * only the jars of its own system, from the {@code lib} directory beside the benchmarks jar.
 */
public final class JavaCommand {
  private static final ImmutableList<String> FLAGS =
      ImmutableList.of(
          "-Xmx256m",
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1",
          "-XX:-UsePerfData",
          "-Djava.net.preferIPv4Stack=true");

  private final Path lib;
  private final List<String> extraFlags;

  /** The extra flags follow the usual ones, and so override them. */
  public JavaCommand(List<String> extraFlags) {
    String jar = JavaCommand.class.getProtectionDomain().getCodeSource().getLocation().toString();
    this.lib = Path.of(URI.create(jar)).resolveSibling("lib");
    this.extraFlags = List.copyOf(extraFlags);
    checkArgument(
        System.getProperty("os.name").equals("Linux"),
        "This benchmark needs Linux: it reads /proc and compares clocks across processes.");
    checkArgument(
        Files.exists(lib.resolve("members.jar")),
        "The members' class paths are missing from %s. Run mvn -Pbenchmarks package, and keep lib"
            + " beside the jar.",
        lib);
  }

  /**
   * Returns the command that runs a main class.
   *
   * @param system a directory under {@code lib}, such as {@code ringleader}
   */
  public List<String> of(String system, String mainClass, List<String> arguments) {
    String classPath =
        String.join(
            File.pathSeparator,
            lib.resolve("members.jar").toString(),
            lib.resolve(system).resolve("*").toString(),
            lib.resolve("logging").resolve("*").toString());
    return ImmutableList.<String>builder()
        .add(Path.of(System.getProperty("java.home"), "bin", "java").toString())
        .addAll(FLAGS)
        .addAll(extraFlags)
        .add("-cp", classPath, mainClass)
        .addAll(arguments)
        .build();
  }
}
