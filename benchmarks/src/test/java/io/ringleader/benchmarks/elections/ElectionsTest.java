package io.ringleader.benchmarks.elections;

import static io.ringleader.Guarantee.Kind.AVAILABLE;
import static io.ringleader.Guarantee.Kind.EXCLUSIVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringleader.Guarantee;
import io.ringleader.benchmarks.elections.Fleet.Setup;
import io.ringleader.benchmarks.elections.Result.Idle;
import io.ringleader.benchmarks.elections.Result.Kill;
import io.ringleader.benchmarks.elections.Targets.Target;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class ElectionsTest {
  @Test
  void costsWithinTheirLimitsMeetEveryTarget() {
    List<Target> targets =
        Targets.of(
            List.of(
                result(AVAILABLE, 1, 10, 5, 100),
                result(AVAILABLE, 1_000, 20, 250, 25),
                result(AVAILABLE, 10_000, 200, 2_500, 20)));
    assertThat(targets).hasSize(9).allMatch(Target::isMet);
  }

  @Test
  void costsJustPastTheirLimitsMissEveryTarget() {
    List<Target> targets =
        Targets.of(
            List.of(
                result(AVAILABLE, 1, 10, 5, 100),
                result(AVAILABLE, 1_000, 21, 251, 26),
                result(AVAILABLE, 10_000, 211, 2_511, 20)));
    assertThat(targets).hasSize(9).noneMatch(Target::isMet);
  }

  @Test
  void exclusiveFailoverIsJudgedByTheTimeout() {
    assertThat(Targets.of(List.of(result(EXCLUSIVE, 1_000, 1, 2_500, 20)))).allMatch(Target::isMet);
    assertThat(Targets.of(List.of(result(EXCLUSIVE, 1_000, 1, 2_501, 20))))
        .anyMatch(target -> !target.isMet());
  }

  @Test
  void agreementNeedsTheSameRunningLeadersEverywhere() {
    List<Integer> running = List.of(0, 2);
    assertThat(Measurement.agree(List.of(new long[] {0, 2}, new long[] {0, 2}), running)).isTrue();
    assertThat(Measurement.agree(List.of(new long[] {0, 2}, new long[] {0, 0}), running)).isFalse();
    assertThat(Measurement.agree(List.of(new long[] {0, 1}, new long[] {0, 1}), running)).isFalse();
    assertThat(Measurement.agree(List.of(new long[] {-1}, new long[] {-1}), running)).isFalse();
  }

  @Test
  void trafficSumsDataSegmentsAndNotAcknowledgements() {
    String sockets =
        """
        cubic bytes_sent:120 bytes_acked:121 segs_out:9 segs_in:8 data_segs_out:4 data_segs_in:1
        cubic bytes_sent:30 bytes_received:120 segs_out:8 data_segs_out:1 data_segs_in:4
        """;
    assertThat(Traffic.parse(sockets)).isEqualTo(new Traffic(5, 150));
  }

  @Test
  void tooManyElectionsAreRefused() {
    StringWriter errors = new StringWriter();
    CommandLine command = new CommandLine(new ElectionsCommand()).setErr(new PrintWriter(errors));
    assertThat(command.execute("--guarantees", " Fenced, ", "--elections", "1, 50001,"))
        .isEqualTo(CommandLine.ExitCode.USAGE);
    assertThat(errors.toString()).startsWith("--elections is 50001; choose 1 to 50000");
  }

  private static Result result(
      Guarantee.Kind guarantee, int elections, double cost, double failoverMillis, double percent) {
    return new Result(
        new Setup(guarantee, elections, Duration.ofSeconds(2)),
        cost,
        new Idle(cost, cost, cost, cost, cost, cost, cost, cost),
        List.of(new Kill(failoverMillis, failoverMillis, 0, List.of(percent))));
  }
}
