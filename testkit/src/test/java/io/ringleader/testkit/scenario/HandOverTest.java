package io.ringleader.testkit.scenario;

import static io.ringleader.testkit.scenario.Stage.DRAIN_TIMEOUT;
import static io.ringleader.testkit.scenario.Stage.MOMENT;
import static io.ringleader.testkit.scenario.Stage.TIMEOUT;
import static io.ringleader.testkit.scenario.Stage.timeouts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ringleader.Election;
import io.ringleader.Guarantee.Kind;
import io.ringleader.Leadership;
import io.ringleader.RevocationReason;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Resigning, transferring and withdrawing, and the futures that report them. */
class HandOverTest {
  private static final Duration DRAINING = timeouts(3);

  @RegisterExtension final Stage stage = new Stage();

  @EveryGuarantee
  void resigningEndsTheTermAtOnceAndLeavesTheMemberWilling(Kind kind) {
    stage.form(kind, 3);
    Leadership leadership = stage.a().leadership();
    assertThat(leadership.remaining()).isPositive().isLessThan(TIMEOUT);

    CompletableFuture<Void> resigned = leadership.resign();
    assertThat(leadership.isValid()).isFalse();
    assertThat(leadership.remaining()).isZero();
    assertThat(stage.a().election().leadership()).isEmpty();
    resigned.join();
    stage.advance(MOMENT);
    stage.assertAllFollow(stage.b());
    stage.assertNoCallbacksFor(timeouts(5));

    stage.b().leadership().resign().join();
    stage.advance(MOMENT);
    stage.assertAllFollow(stage.a());
  }

  @EveryGuarantee
  void onlyWillingMemberLeadsAgainAfterResigningAndItsOldTermIsPowerless(Kind kind) {
    stage.startAll(kind, 3);
    stage.a().campaign();
    stage.advance(timeouts(2));
    Leadership old = stage.a().leadership();
    old.resign().join();
    stage.advance(MOMENT);
    assertThat(stage.a().leadership().term()).isGreaterThan(old.term());

    assertThat(old.resign()).isCompleted();
    assertRefused(old.transferTo("b"), "the term is over");

    stage.assertNoCallbacksFor(timeouts(2));
  }

  @EveryGuarantee
  void successorWaitsForTheTaskThoughThatOutlastsALease(Kind kind) {
    stage.form(kind, 3);
    Job job = new Job(stage, DRAINING);
    stage.a().election().whileLeader(job);
    stage.advance(MOMENT);

    CompletableFuture<Void> resigned = stage.a().leadership().resign();
    stage.advance(DRAINING.minus(MOMENT));
    assertThat(job.state()).isEqualTo("stopping");
    assertThat(resigned).isNotDone();
    assertThat(stage.b().heard().terms).isEmpty();

    stage.until(stage.b()::leads, MOMENT.multipliedBy(2));
    assertThat(job.state()).isEqualTo("stopped");
    assertThat(resigned).isCompleted();
  }

  @EveryGuarantee
  void successorWaitsForOnRevoked(Kind kind) {
    stage.form(kind, 3);
    Gate flushing = new Gate();
    stage.a().election().addListener(Listeners.onRevoked(flushing::pass));
    stage.advance(MOMENT);

    CompletableFuture<Void> withdrawn = stage.a().election().withdraw();
    stage.advance(DRAINING);
    assertThat(withdrawn).isNotDone();
    assertThat(stage.leaders()).isEmpty();

    flushing.open();
    stage.until(stage.b()::leads, MOMENT);
    assertThat(withdrawn).isCompleted();
  }

  @EveryGuarantee
  void successorWaitsNoLongerThanTheDrainTimeout(Kind kind) {
    stage.settings(builder -> builder.drainTimeout(DRAINING)).form(kind, 3);
    Job job = new Job(stage, Duration.ofHours(1));
    stage.a().election().whileLeader(job);
    stage.advance(MOMENT);

    CompletableFuture<Void> resigned = stage.a().leadership().resign();

    assertThat(stage.until(stage.b()::leads, DRAIN_TIMEOUT))
        .isBetween(DRAINING, DRAINING.plus(MOMENT));
    assertThat(resigned).isCompleted();
    assertThat(job.state()).isEqualTo("stopping");
  }

  @EveryGuarantee
  void transferMakesTheNamedMemberLeadWhateverItsRank(Kind kind) {
    stage.form(kind, 5);

    stage.a().leadership().transferTo(" E ").join();
    stage.advance(MOMENT);

    stage.assertAllFollow(stage.e());
    assertThat(stage.a().heard().revocations).containsExactly(RevocationReason.TRANSFERRED);
    assertThat(stage.b().heard().terms).isEmpty();
    stage.assertNoCallbacksFor(timeouts(5));
  }

  @EveryGuarantee
  void refusedTransferFailsAndKeepsTheLeader(Kind kind) {
    stage.form(kind, 5);
    Leadership leadership = stage.a().leadership();
    stage.b().election().withdraw().join();
    stage.pause(stage.c());

    assertRefused(leadership.transferTo("b"), "unwilling");
    assertRefused(leadership.transferTo("c"), "did not answer");
    assertRefused(leadership.transferTo("nobody"), "no live member has that name");
    assertThat(leadership.transferTo("a")).isCompleted();

    stage.advance(timeouts(2));
    assertThat(leadership.isValid()).isTrue();
  }

  @Test
  void secondTransferIsRefusedWhileTheFirstIsUnderWay() {
    stage.form(Kind.AVAILABLE, 3);
    Leadership leadership = stage.a().leadership();

    CompletableFuture<Void> first = leadership.transferTo("c");
    assertRefused(leadership.transferTo("b"), "another transfer is under way");

    first.join();
    stage.until(stage.c()::leads, MOMENT);
  }

  @EveryGuarantee
  void anotherMemberLeadsIfTheTargetDiesDuringTheDrain(Kind kind) {
    stage.form(kind, 3);
    stage.a().election().whileLeader(new Job(stage, DRAINING));
    stage.advance(MOMENT);
    CompletableFuture<Void> transferred = stage.a().leadership().transferTo("c");
    stage.advance(MOMENT);

    stage.crash(stage.c());
    stage.advance(DRAINING);

    stage.assertAllFollow(stage.b());
    assertThat(transferred).isDone();
  }

  @EveryGuarantee
  void withdrawnFollowerIsPassedOver(Kind kind) {
    stage.form(kind, 3);

    // In the same instant, so that the others still take b for the heir.
    CompletableFuture<Void> withdrawn = stage.b().election().withdraw();
    CompletableFuture<Void> resigned = stage.a().leadership().resign();
    stage.advance(MOMENT);

    assertThat(List.of(withdrawn, resigned)).allMatch(CompletableFuture::isDone);
    assertThat(stage.b().heard().terms).isEmpty();
    stage.assertAllFollow(stage.c());
  }

  @Test
  void waitingForAHandOverInsideACallbackOrTaskThrows() {
    stage.form(Kind.AVAILABLE, 2);
    Election election = stage.a().election();
    List<Throwable> thrown = new CopyOnWriteArrayList<>();
    election.addListener(
        Listeners.onRevoked(() -> thrown.add(catchThrowable(election.withdraw()::join))));
    election.whileLeader(term -> thrown.add(catchThrowable(term.resign().thenRun(() -> {})::get)));

    stage.advance(MOMENT);

    assertThat(thrown).hasSize(2).hasOnlyElementsOfType(IllegalStateException.class);
    stage.assertAllFollow(stage.b());
  }

  @Test
  void taskMayWaitForAnotherElectionsHandOver() {
    stage.form(Kind.AVAILABLE, 1);
    Election other = stage.a().cluster().election("other");
    other.campaign();
    stage.until(other::isLeader, MOMENT);
    AtomicBoolean returned = new AtomicBoolean();

    stage
        .a()
        .election()
        .whileLeader(
            term -> {
              other.withdraw().get();
              returned.set(true);
            });

    stage.until(returned::get, MOMENT);
    assertThat(other.isLeader()).isFalse();
  }

  @EveryGuarantee
  void stageThatBlocksOnAFutureHoldsUpNothing(Kind kind) {
    stage.form(kind, 3);
    Gate blocked = new Gate();

    CompletableFuture<Void> after = stage.a().leadership().resign().thenRun(blocked::pass);
    stage.advance(MOMENT);
    stage.b().leadership().resign().join();
    stage.advance(timeouts(3));

    assertThat(stage.a().heard().terms).hasSize(2);
    stage.assertAllFollow(stage.a());
    assertThat(after).isNotDone();
    blocked.open();
    after.join();
  }

  private static void assertRefused(CompletableFuture<Void> transfer, String why) {
    assertThatThrownBy(transfer::get)
        .cause()
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining(why);
  }
}
