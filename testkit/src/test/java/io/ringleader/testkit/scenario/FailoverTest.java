package io.ringleader.testkit.scenario;

import static io.ringleader.testkit.scenario.Stage.HEARTBEAT;
import static io.ringleader.testkit.scenario.Stage.MOMENT;
import static io.ringleader.testkit.scenario.Stage.TIMEOUT;
import static io.ringleader.testkit.scenario.Stage.timeouts;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringleader.Guarantee.Kind;
import io.ringleader.RevocationReason;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How long nobody leads, and when two may, under each guarantee. */
class FailoverTest {
  @RegisterExtension final Stage stage = new Stage();

  @ParameterizedTest
  @EnumSource(
      value = Kind.class,
      names = {"AVAILABLE", "FENCED"})
  void crashTakesMilliseconds(Kind kind) {
    atSeveralMoments(
        kind,
        formed -> {
          formed.crash(formed.a());
          assertThat(failover(formed)).isLessThan(MOMENT);
        });
  }

  @Test
  void crashUnderExclusiveTakesTheRestOfTheLease() {
    atSeveralMoments(
        Kind.EXCLUSIVE,
        formed -> {
          Duration lease = formed.a().leadership().remaining();
          formed.crash(formed.a());
          assertThat(failover(formed)).isBetween(lease, TIMEOUT.plus(MOMENT));
        });
  }

  @EveryGuarantee
  void freezeTakesTheTimeoutAndOneRound(Kind kind) {
    atSeveralMoments(
        kind,
        formed -> {
          formed.pause(formed.a());
          assertThat(failover(formed)).isBetween(TIMEOUT.minus(HEARTBEAT), TIMEOUT.plus(MOMENT));
        });
  }

  @EveryGuarantee
  void cutTakesTheTimeoutAndOneRound(Kind kind) {
    atSeveralMoments(
        kind,
        formed -> {
          formed.partition(formed.a());
          assertThat(failover(formed)).isBetween(TIMEOUT.minus(HEARTBEAT), TIMEOUT.plus(MOMENT));
        });
  }

  @EveryGuarantee
  void resigningTakesMilliseconds(Kind kind) {
    atSeveralMoments(
        kind,
        formed -> {
          CompletableFuture<Void> resigned = formed.a().leadership().resign();
          assertThat(failover(formed)).isLessThan(MOMENT);
          assertThat(resigned).isCompleted();
        });
  }

  @EveryGuarantee
  void closingTakesMilliseconds(Kind kind) {
    atSeveralMoments(
        kind,
        formed -> {
          Duration start = formed.simulation.elapsed();
          formed.a().cluster().close();
          failover(formed);
          assertThat(formed.simulation.elapsed().minus(start)).isLessThan(MOMENT);
        });
  }

  @Test
  void wronglyConfirmedCrashUnderFencedOverlapsForLessThanTheTimeout() {
    stage.form(Kind.FENCED, 3);
    stage.allowOverlap();

    refuseConnectionsToTheLiveLeader();
    stage.until(() -> stage.leaders().size() == 2, MOMENT);

    assertThat(stage.b().leadership().term()).isGreaterThan(stage.a().leadership().term());
    assertThat(stage.until(() -> !stage.a().leads(), timeouts(2))).isLessThan(TIMEOUT);
  }

  @Test
  void wronglyConfirmedCrashUnderExclusiveOverlapsNever() {
    stage.form(Kind.EXCLUSIVE, 3);

    refuseConnectionsToTheLiveLeader();
    failover(stage);

    assertThat(stage.a().heard().revocations).containsExactly(RevocationReason.EXPIRED);
  }

  /** As a firewall that rejects packets would. */
  private void refuseConnectionsToTheLiveLeader() {
    stage.partition(stage.a());
    stage.advance(MOMENT);
    for (App voter : List.of(stage.b(), stage.c())) {
      stage.simulator().network().breakConnection(voter.process(), stage.a().process(), true);
    }
  }

  private static Duration failover(Stage formed) {
    return formed.until(formed.b()::leads, timeouts(5));
  }

  /** Strikes at different points between two heartbeats, with and without state directories. */
  private static void atSeveralMoments(Kind kind, Consumer<Stage> test) {
    for (int seed = 0; seed < 4; seed++) {
      try (Stage formed = new Stage(seed)) {
        (seed % 2 == 0 ? formed : formed.withDisks()).form(kind, 3);
        formed.advance(HEARTBEAT.multipliedBy(seed).dividedBy(4));
        test.accept(formed);
      } catch (AssertionError e) {
        throw new AssertionError("with seed " + seed, e);
      }
    }
  }
}
