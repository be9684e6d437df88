package io.ringleader.benchmarks.failover;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that any command with member JVMs takes. */
final class TrialOptions {
  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where results and members' logs go. Default: ${DEFAULT-VALUE}.")
  Path out = Path.of("target", "failover");

  @Option(
      names = "--jvm-option",
      paramLabel = "FLAG",
      description = "One more flag for every member JVM. May be repeated.")
  List<String> jvmFlags = new ArrayList<>();

  @Option(
      names = "--patience",
      paramLabel = "TIME",
      converter = Converters.ToDuration.class,
      description = "A wait for the members that takes longer is a failure. Default: 45s.")
  Duration patience = Duration.ofSeconds(45);

  @Option(
      names = "--settle",
      paramLabel = "TIME",
      converter = Converters.ToDuration.class,
      description = "How long a new cluster must have been quiet. Default: 200ms.")
  Duration quietWindow = Duration.ofMillis(200);

  Path logs() {
    return out.resolve("logs");
  }
}
