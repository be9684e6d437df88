package io.ringleader.testkit.scenario;

import static io.ringleader.testkit.scenario.Stage.HEARTBEAT;
import static io.ringleader.testkit.scenario.Stage.MOMENT;
import static io.ringleader.testkit.scenario.Stage.TIMEOUT;
import static io.ringleader.testkit.scenario.Stage.timeouts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringleader.ClusterStatus;
import io.ringleader.Guarantee.Kind;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What status() and the log say when nobody leads. */
class StatusTest {
  @RegisterExtension final Stage stage = new Stage();
  private final List<String> log = stage.recordLog();

  @EveryGuarantee
  void healthyClusterHasNothingToExplainOrWarnOf(Kind kind) {
    stage.form(kind, 3);
    stage.advance(timeouts(10));

    ClusterStatus status = stage.b().cluster().status();
    assertThat(status.problems()).isEmpty();
    assertThat(status.elections().get(0).whyNoLeader()).isEmpty();
    assertThat(status.elections().get(0).ring()).containsExactly("a", "b", "c");
    assertThat(status.toString())
        .contains("Members: a, b, c", "Election job (campaigning): led by a");
    stage.simulation.close();
    assertThat(log).isNotEmpty().allMatch(line -> line.startsWith("INFO"));
  }

  @WithVoters
  void namesTheMissingVoters(Kind kind) {
    stage.form(kind, 3);

    stage.partition(stage.a());

    assertExplainedAndLoggedOnce(
        stage.a(), "a leader needs 2 of the 3 voters, and these are missing: b, c");
    assertThat(stage.b().problems()).containsExactly("these voters are missing: a");
  }

  @WithVoters
  void troubleThatComesBackIsLoggedAgain(Kind kind) {
    stage.form(kind, 3);

    for (int outage = 0; outage < 2; outage++) {
      stage.partition(stage.c());
      stage.advance(timeouts(10));
      stage.heal();
      stage.advance(timeouts(3));
    }

    assertThat(logged(stage.c(), "these are missing: a, b")).hasSize(2);
  }

  @EveryGuarantee
  void saysThatNobodyIsWilling(Kind kind) {
    stage.startAll(kind, 3);

    assertExplainedAndLoggedOnce(stage.b(), "no live member is willing; call campaign() on one");
    assertThatThrownBy(() -> stage.b().election().awaitLeader(TIMEOUT))
        .isInstanceOf(TimeoutException.class)
        .hasMessageContainingAll("'job'", "2000 ms", "no live member is willing");
  }

  @Test
  void namesConflictingVoters() {
    stage.guarantee(Kind.EXCLUSIVE, "a, b, c").start("a").campaign();
    stage.guarantee(Kind.EXCLUSIVE, "a, b, d").start("b").campaign();

    assertExplainedAndLoggedOnce(
        stage.a(), "b runs exclusive(a, b, d) and this member exclusive(a, b, c)");
    assertThat(stage.b().whyNoLeader()).contains("a runs exclusive(a, b, c)", "one at a time");
  }

  @Test
  void namesAConflictingGuarantee() {
    stage.guarantee(Kind.EXCLUSIVE, "a, b, c").start("a").campaign();
    stage.guarantee(Kind.FENCED, "a, b, c").start("b").campaign();

    assertExplainedAndLoggedOnce(
        stage.a(), "b runs fenced(a, b, c) and this member exclusive(a, b, c)");
  }

  @EveryGuarantee
  void namesADuplicate(Kind kind) {
    stage.startAll(kind, 3);
    stage.advance(MOMENT);
    App later = stage.start("a").campaign();

    assertExplainedAndLoggedOnce(
        later, "two live processes are called a, and the later one, which is this one,");
    assertExplainedAndLoggedOnce(stage.b(), "two live processes are called a");
  }

  @WithVoters
  void namesAVoterThatSitsOut(Kind kind) {
    stage.form(kind, 3);
    stage.crash(stage.b());
    stage.crash(stage.c());
    stage.advance(timeouts(2));

    App restarted = stage.restart(stage.b());
    stage.advance(TIMEOUT.dividedBy(2));

    for (App app : List.of(stage.a(), restarted)) {
      assertThat(app.whyNoLeader())
          .isEqualTo("these voters are sitting out one failureTimeout after starting: b");
    }
    stage.until(stage.a()::leads, TIMEOUT);
    assertThat(logged(stage.a(), "sitting out")).hasSizeLessThanOrEqualTo(1);
  }

  @EveryGuarantee
  void namesATaskThatWillNotStop(Kind kind) {
    Gate stuck = new Gate();
    stage.startAll(kind, 3);
    stage.a().campaign().election().whileLeader(leadership -> stuck.pass());
    stage.advance(timeouts(2));

    CompletableFuture<Void> resigned = stage.a().leadership().resign();
    stage.advance(MOMENT);
    assertThat(stage.a().whyNoLeader()).contains("waiting for its tasks and callbacks to stop");
    resigned.join();

    assertExplainedAndLoggedOnce(
        stage.a(), "a task or callback from this member's last term will not stop");
    assertThat(stage.b().whyNoLeader()).contains("a is next in line", "see its status");
    stuck.open();
  }

  @EveryGuarantee
  void saysThatTheMemberBacksOff(Kind kind) {
    stage.startAll(kind, 3);
    stage
        .a()
        .campaign()
        .election()
        .whileLeader(
            leadership -> {
              throw new IOException("no database");
            });

    stage.until(() -> !stage.a().heard().revocations.isEmpty(), timeouts(2));

    assertThat(stage.a().whyNoLeader()).contains("backing off");
    assertThat(logged(stage.a(), "no database")).singleElement().asString().startsWith("ERROR");
  }

  @WithVoters
  void namesAFullDisk(Kind kind) {
    stage.withDisks().startAll(kind, 3);
    stage.a().campaign();
    stage.b().machine().setDiskFailure("No space left on device");
    stage.c().machine().setDiskFailure("No space left on device");

    assertExplainedAndLoggedOnce(
        stage.b(),
        "stopped voting, because its state directory cannot be written: No space left on device");
    assertExplainedAndLoggedOnce(
        stage.a(), "these voters cannot vote, and their own status says why: b, c");
  }

  @WithVoters
  void namesAHungDisk(Kind kind) {
    stage.withDisks().startAll(kind, 3);
    stage.a().campaign();
    stage.b().machine().setDiskLatency(Duration.ofDays(1).toNanos());
    stage.c().machine().setDiskLatency(Duration.ofDays(1).toNanos());

    assertExplainedAndLoggedOnce(stage.b(), "its state directory");
  }

  @WithVoters
  void warnsOnceThatTwoVotersSurviveNoFailure(Kind kind) {
    stage.form(kind, 2);
    stage.advance(timeouts(10));

    assertThat(logged(stage.a(), "Two voters survive no failure"))
        .singleElement()
        .asString()
        .startsWith("WARN");
  }

  /** Looks more than once, since a reason must not come and go with the retries. */
  private void assertExplainedAndLoggedOnce(App app, String reason) {
    stage.advance(timeouts(5));
    for (int look = 0; look < 30; look++) {
      stage.advance(HEARTBEAT.multipliedBy(3));
      assertThat(app.whyNoLeader()).contains(reason);
    }
    assertThat(app.cluster().status().toString()).contains("nobody leads", reason);
    assertThat(logged(app, reason)).hasSize(1);
  }

  private List<String> logged(App app, String text) {
    return log.stream()
        .filter(line -> line.contains(" shop/" + app + ": ") && line.contains(text))
        .toList();
  }
}
