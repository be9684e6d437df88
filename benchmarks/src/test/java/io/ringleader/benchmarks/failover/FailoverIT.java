package io.ringleader.benchmarks.failover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged jar, with real member JVMs. */
@EnabledOnOs(OS.LINUX)
class FailoverIT {
  @TempDir Path out;

  @Test
  void aThawedCoordinatorAnswersStaleAndAThawedRingleaderDoesNot() throws Exception {
    String output = failover(0, "--systems=jgroups,available", "--signals=stop", "--timeout=2s");

    Map<Metric, Double> peer = measured(Subject.JGROUPS);
    Map<Metric, Double> ours = measured(Subject.AVAILABLE);
    assertThat(peer.get(Metric.STALE_ANSWERS)).isPositive();
    assertThat(ours).contains(entry(Metric.STALE_ANSWERS, 0.0));
    assertThat(ours.get(Metric.ANSWERS)).isPositive();
    assertThat(ours.get(Metric.FAILOVER_MS))
        .isPositive()
        .isLessThanOrEqualTo(ours.get(Metric.ALL_KNOW_MS));
    assertThat(output).contains("[  2/2", "| stale answers");
    assertThat(out.resolve("failover.png")).isNotEmptyFile();
  }

  @Test
  void aMemberThatCannotStartFailsTheTrial() throws Exception {
    String output =
        failover(1, "--systems=floor", "--signals=kill", "--jvm-option=-XX:+NoSuchFlag");

    assertThat(output).contains("FAILED kill, floor");
    assertThat(new Results(out, false).trials()).singleElement().matches(Trial::failed);
  }

  private Map<Metric, Double> measured(Subject subject) throws IOException {
    Cell cell = new Cell(subject, Fault.STOP, 3, 2_000);
    return new Results(out, false).byCell().get(cell).trials().get(0).measured();
  }

  private String failover(int exitCode, String... options) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-jar",
                "target/ringleader-benchmarks.jar",
                "failover",
                "--trials=1",
                "--out=" + out));
    command.addAll(List.of(options));
    Path log = out.resolve("output.txt");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).isTrue();
    } finally {
      process.destroy();
    }
    String output = Files.readString(log);
    assertThat(process.exitValue()).as(output).isEqualTo(exitCode);
    return output;
  }
}
