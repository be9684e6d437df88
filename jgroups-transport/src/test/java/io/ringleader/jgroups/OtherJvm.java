package io.ringleader.jgroups;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.ByteStreams;
import io.ringleader.Guarantee;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** A transport in a process of its own, which can be frozen and killed. */
final class OtherJvm implements AutoCloseable {
  static final Duration FAILURE_TIMEOUT = Duration.ofSeconds(1);

  private final Process process;

  OtherJvm(String clusterName, int port, int seed) throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djdk.net.hosts.file=" + System.getProperty("jdk.net.hosts.file"),
                "-cp",
                System.getProperty("java.class.path"),
                OtherJvm.class.getName(),
                clusterName,
                Integer.toString(port),
                Ports.loopback(seed))
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
  }

  /** Ends with its standard input, so that it cannot outlive the tests. */
  public static void main(String[] args) throws IOException {
    int port = Integer.parseInt(args[1]);
    JGroupsCluster.Builder builder =
        JGroupsCluster.builder(args[0], Guarantee.available())
            .bind(Ports.loopback(port))
            .seeds(args[2])
            .failureTimeout(FAILURE_TIMEOUT);
    try (Node node = new Node(builder, port)) {
      ByteStreams.exhaust(System.in);
    }
  }

  void signal(String name) throws IOException, InterruptedException {
    String command = "kill -" + name + " " + process.pid();
    assertThat(new ProcessBuilder("sh", "-c", command).start().waitFor()).isZero();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
