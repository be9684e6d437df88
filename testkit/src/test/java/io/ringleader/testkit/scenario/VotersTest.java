package io.ringleader.testkit.scenario;

import static io.ringleader.testkit.scenario.Stage.MOMENT;
import static io.ringleader.testkit.scenario.Stage.TIMEOUT;
import static io.ringleader.testkit.scenario.Stage.timeouts;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.ringleader.Election;
import io.ringleader.Guarantee.Kind;
import io.ringleader.internal.wire.MessageType;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;

class VotersTest {
  @RegisterExtension final Stage stage = new Stage();

  @WithVoters
  void majorityDoesNotShrinkWithTheView(Kind kind) {
    stage.form(kind, 3);

    stage.crash(stage.c());
    stage.assertNoCallbacksFor(timeouts(5));
    stage.crash(stage.b());
    stage.advance(timeouts(100));

    assertThat(stage.a().heard().calls)
        .containsExactly("a", "elected", "revoked EXPIRED", "nobody");
  }

  @WithVoters
  void memberThatIsNoVoterLeadsWithWitnessesThatNeverOpenedTheElection(Kind kind) {
    stage.guarantee(kind, "x, y, z");
    List.of("x", "y", "z", "a", "b").forEach(stage::start);
    Election first = stage.a().cluster().election("unknown to the voters");
    Election second = stage.b().cluster().election(first.name());
    first.campaign();
    second.campaign();
    stage.until(first::isLeader, TIMEOUT.plus(MOMENT));
    stage.advance(timeouts(5));

    stage.crash(stage.a());

    stage.until(second::isLeader, TIMEOUT.plus(MOMENT));
    assertThat(second.leader().orElseThrow().member().name()).isEqualTo("b");
  }

  @WithVoters
  void coldStartTakesOneTimeout(Kind kind) {
    stage.startAll(kind, 3).forEach(App::campaign);

    assertThat(stage.until(stage.a()::leads, timeouts(2))).isBetween(TIMEOUT, TIMEOUT.plus(MOMENT));
  }

  @WithVoters
  void votersChangeOneAtATimeWithoutLosingTheLeader(Kind kind) {
    stage.form(kind, 3);
    // The new voter comes first: three of four are needed, and each restarted one sits out.
    stage.guarantee(kind, "a, b, c, d").start("d").campaign();
    stage.advance(timeouts(2));

    for (String voters : List.of("a, b, c, d", "b, c, d")) {
      stage.guarantee(kind, voters);
      for (App app : stage.running()) {
        app.cluster().close();
        stage.start(app.name()).campaign();
        stage.advance(MOMENT);
        assertThat(stage.leaders()).as("after %s has taken voters %s", app, voters).hasSize(1);
        stage.assertNoCallbacksFor(timeouts(2));
        assertThat(stage.running()).flatMap(App::problems).isEmpty();
      }
    }

    stage.crash(stage.a());
    stage.crash(stage.b());
    stage.advance(timeouts(2));
    stage.assertAllFollow(stage.c());
  }

  @WithVoters
  void conflictingMembersExchangeNoVotes(Kind kind) {
    stage.guarantee(kind, "a, b, c").start("a").campaign();
    stage.guarantee(kind, "a, b, d").start("b").campaign();
    Traffic traffic = new Traffic(stage);

    stage.assertNoCallbacksFor(timeouts(10));

    assertThat(traffic.types()).contains(MessageType.HELLO).doesNotContain(MessageType.VOTE_REPLY);
  }

  @WithVoters
  void twoProcessesOfOneNameAreNotTwoVotes(Kind kind) {
    stage.guarantee(kind, "a, b, c").start("a").campaign();
    stage.advance(MOMENT);
    stage.start("a").campaign();

    stage.assertNoCallbacksFor(timeouts(10));

    assertThat(stage.a().cluster().status().reachableVoters()).containsExactly("a");
  }

  @EveryGuarantee
  void duplicateLeadsOnlyOnceTheEarlierProcessIsGone(Kind kind) {
    stage.startAll(kind, 3);
    App earlier = stage.a();
    stage.advance(MOMENT);
    App later = stage.start("a").campaign();
    stage.assertNoCallbacksFor(timeouts(10));

    earlier.cluster().close();
    stage.advance(MOMENT);

    stage.assertAllFollow(later);
  }

  @WithVoters
  void stateDirectoriesKeepTermsRisingThoughAllClocksGoBack(Kind kind) {
    stage.withDisks().form(kind, 3);
    long oldTerm = stage.a().leadership().term();

    List<App> old = stage.running();
    old.forEach(stage::crash);
    old.forEach(app -> app.machine().setWallOffset(-Duration.ofDays(1).toMillis()));
    old.forEach(app -> stage.restart(app).campaign());
    stage.advance(timeouts(2));

    assertThat(stage.a().leadership().term()).isGreaterThan(oldTerm);
  }

  @WithVoters
  void oneFullDiskStopsNoElection(Kind kind) {
    stage.withDisks().startAll(kind, 3).forEach(App::campaign);
    stage.a().machine().setDiskFailure("No space left on device");

    stage.advance(TIMEOUT.plus(MOMENT));

    stage.assertAllFollow(stage.a());
  }

  @WithVoters
  void fullDisksOnAMajorityStopElectionsUntilOneHasRoom(Kind kind) {
    stage.withDisks().startAll(kind, 3).forEach(App::campaign);
    stage.b().machine().setDiskFailure("No space left on device");
    stage.c().machine().setDiskFailure("No space left on device");
    stage.assertNoCallbacksFor(timeouts(10));

    stage.c().machine().setDiskFailure(null);
    stage.advance(timeouts(2));

    stage.assertAllFollow(Iterables.getOnlyElement(stage.leaders()));
    assertThat(stage.c().problems()).isEmpty();
  }

  @WithVoters
  void hungDisksHoldUpNewTermsButNoHeartbeat(Kind kind) {
    stage.withDisks().form(kind, 3);
    stage.running().forEach(app -> app.machine().setDiskLatency(timeouts(10).toNanos()));
    Election other = stage.a().cluster().election("other");
    other.campaign();

    stage.assertNoCallbacksFor(timeouts(9));
    assertThat(other.isLeader()).isFalse();

    stage.running().forEach(app -> app.machine().setDiskLatency(0));
    stage.until(other::isLeader, timeouts(3));
  }
}
