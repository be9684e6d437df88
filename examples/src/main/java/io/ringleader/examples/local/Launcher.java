package io.ringleader.examples.local;

import io.ringleader.Guarantee;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * How to start the JVMs of one {@link LocalCluster}. They are called node-1, node-2 and so on, in
 * rising priority. Under a guarantee with voters, each votes and has a state directory.
 */
public final class Launcher {
  private final String clusterName = "local-" + UUID.randomUUID();
  private final Class<? extends ChildMember> program;
  private final Guarantee.Kind guarantee;
  private final Duration failureTimeout;
  private final Map<String, String> environment;
  private final List<String> names;
  private final List<String> addresses;

  public Launcher(
      Class<? extends ChildMember> program,
      int size,
      Guarantee.Kind guarantee,
      Duration failureTimeout,
      Map<String, String> environment) {
    this.program = program;
    this.guarantee = guarantee;
    this.failureTimeout = failureTimeout;
    this.environment = environment;
    names = IntStream.rangeClosed(1, size).mapToObj(number -> "node-" + number).toList();
    addresses = FreePorts.addresses(size);
  }

  List<String> names() {
    return names;
  }

  Duration failureTimeout() {
    return failureTimeout;
  }

  MemberProcess launch(String name, boolean campaigns, Path directory) throws IOException {
    int index = names.indexOf(name);
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // Several JVMs share the machine, and a killed one would leave its counters' file behind.
    command.addAll(
        List.of("-Xmx128m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), program.getName()));
    command.add("--cluster=" + clusterName);
    command.add("--name=" + name);
    command.add("--priority=" + (index + 1));
    command.add("--bind=" + addresses.get(index));
    addresses.forEach(address -> command.add("--seeds=" + address));
    command.add("--failure-timeout=" + failureTimeout);
    command.add("--guarantee=" + guarantee);
    if (guarantee != Guarantee.Kind.AVAILABLE) {
      command.add("--voters=" + String.join(",", names));
      command.add("--state-directory=" + directory.resolve(name));
    }
    if (!campaigns) {
      command.add("--observer");
    }
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(environment);
    builder.redirectError(Redirect.appendTo(directory.resolve(name + ".log").toFile()));
    return new MemberProcess(name, builder.start());
  }
}
