package io.ringleader.testkit.scenario;

import static io.ringleader.testkit.scenario.Stage.DRAIN_TIMEOUT;
import static io.ringleader.testkit.scenario.Stage.HEARTBEAT;
import static io.ringleader.testkit.scenario.Stage.MOMENT;
import static io.ringleader.testkit.scenario.Stage.TIMEOUT;
import static io.ringleader.testkit.scenario.Stage.timeouts;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.ringleader.Election;
import io.ringleader.Guarantee.Kind;
import io.ringleader.Leadership;
import io.ringleader.internal.Settings;
import io.ringleader.internal.protocol.message.Frame;
import io.ringleader.internal.wire.MessageType;
import io.ringleader.testkit.internal.InlineWorkers;
import io.ringleader.testkit.internal.SimulatedProcess;
import io.ringleader.testkit.internal.Simulator;
import io.ringleader.testkit.internal.Tap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Hundreds of elections lose their leader at once. The storms hold too few elections for that. */
class WaveTest implements Tap {
  private static final int ELECTIONS = 300;
  private static final int SEEDS = Integer.getInteger("waves", 3);

  private final Multiset<MessageType> sent = EnumMultiset.create(MessageType.class);
  private final Map<SimulatedProcess, List<Election>> elections = new HashMap<>();
  private Simulator simulator;

  @Override
  public void onSend(SimulatedProcess from, SimulatedProcess to, Frame frame, long delayNanos) {
    frame.messages().forEach(message -> sent.add(MessageType.of(message)));
  }

  @EveryGuarantee
  void theHeirWinsEveryElectionBeforeItSharesTheirRenewals(Kind kind) {
    List<SimulatedProcess> members = form(kind, 0);
    SimulatedProcess heir = members.get(1);

    sent.clear();
    members.get(0).crash();
    awaitAllLedBy(heir, kind == Kind.EXCLUSIVE ? TIMEOUT.plus(MOMENT) : MOMENT);
    advance(HEARTBEAT.dividedBy(2));

    assertThat(sent.count(MessageType.SHARE_OFFER)).isLessThan(ELECTIONS);
    List<Leadership> terms = termsOf(heir);
    advance(timeouts(2));
    assertThat(terms).allMatch(Leadership::isValid);
    // One with each offer, and one for the first term, which began before there was any to share.
    assertThat(sent.count(MessageType.HEARTBEAT)).isEqualTo(3 * (ELECTIONS + 1));
  }

  @Test
  void theOtherMembersStartFewRingElectionsMeanwhile() {
    List<SimulatedProcess> members = form(Kind.AVAILABLE, 0);

    sent.clear();
    members.get(0).crash();
    advance(TIMEOUT);

    assertThat(termsOf(members.get(1))).hasSize(ELECTIONS);
    assertThat(sent.count(MessageType.ELECTION)).isBetween(1, ELECTIONS / 2);
  }

  @Test
  void theHeirStopsPollingWhenTheOldLeaseIsAboutToEnd() {
    List<SimulatedProcess> members = form(Kind.EXCLUSIVE, 0);
    // Polls repeat in every interval from the crash on, so one is due just before the promise ends.
    Duration early = HEARTBEAT.dividedBy(8);
    advance(
        Duration.ofNanos(promiseLeft(members.get(0)).minus(early).toNanos() % HEARTBEAT.toNanos()));
    Duration promiseLeft = promiseLeft(members.get(0));

    members.get(0).crash();
    advance(promiseLeft.minus(HEARTBEAT.dividedBy(2)));
    sent.clear();
    awaitAllLedBy(members.get(1), HEARTBEAT.dividedBy(2).plus(MOMENT));

    assertThat(sent.count(MessageType.VOTE_REQUEST)).isEqualTo(3 * ELECTIONS);
  }

  @WithVoters
  void anHeirWithALongerTimeoutKeepsTheTermsThatItWins(Kind kind) {
    List<SimulatedProcess> members = form(kind, 0);
    Settings old = members.get(1).settings();
    members.get(1).crash();
    SimulatedProcess heir =
        simulator.start(
            members.get(1).machine(),
            new Settings(
                "shop", old.guarantee(), old.member(), timeouts(10), DRAIN_TIMEOUT, null, null));
    campaign(heir);
    advance(timeouts(12));

    members.get(0).crash();
    awaitAllLedBy(heir, timeouts(4));
    List<Leadership> terms = termsOf(heir);
    advance(timeouts(10));

    assertThat(terms).allMatch(Leadership::isValid);
  }

  @EveryGuarantee
  void wavesUnderFaultsEndWithOneLeaderOfEachElection(Kind kind) {
    for (int seed = 1; seed <= SEEDS; seed++) {
      System.out.println("Waves under " + kind + ": seed " + seed);
      form(kind, seed);
      SplittableRandom random = simulator.random();
      simulator.network().setLoss(random.nextDouble(0.1));
      for (int fault = 0; fault < 4; fault++) {
        strikeTheBusiestMember(kind, random);
      }
      simulator.network().setLoss(0);
      watch(kind, timeouts(6));

      assertThat(IntStream.range(0, ELECTIONS).mapToObj(this::leadersOf)).containsOnly(1L);
    }
  }

  private void strikeTheBusiestMember(Kind kind, SplittableRandom random) {
    SimulatedProcess victim = simulator.running().get(0);
    for (SimulatedProcess member : simulator.running()) {
      victim = termsOf(member).size() > termsOf(victim).size() ? member : victim;
    }
    Duration length = Duration.ofNanos(random.nextLong(timeouts(2).toNanos()));
    switch (random.nextInt(3)) {
      case 0 -> {
        victim.crash();
        watch(kind, length);
        campaign(simulator.start(victim.machine(), victim.settings()));
      }
      case 1 -> {
        victim.pause();
        watch(kind, length);
        victim.resume();
      }
      default -> {
        simulator.network().isolate(List.of(victim.machine()));
        watch(kind, length);
        simulator.network().heal();
      }
    }
    watch(kind, Duration.ofNanos(random.nextLong(TIMEOUT.toNanos())));
  }

  /** Lets time pass, and under exclusive checks in every interval that no two members lead. */
  private void watch(Kind kind, Duration duration) {
    for (long beats = duration.dividedBy(HEARTBEAT); beats >= 0; beats--) {
      advance(HEARTBEAT.multipliedBy(9).dividedBy(10));
      if (kind == Kind.EXCLUSIVE) {
        assertThat(IntStream.range(0, ELECTIONS).mapToLong(this::leadersOf).max().orElseThrow())
            .isLessThanOrEqualTo(1);
      }
    }
  }

  /** The voters' promise outlasts the lease by the margin for drift. */
  private Duration promiseLeft(SimulatedProcess leader) {
    return termsOf(leader).get(0).remaining().plus(TIMEOUT.dividedBy(20));
  }

  private long leadersOf(int election) {
    return simulator.running().stream()
        .filter(member -> elections.get(member).get(election).isLeader())
        .count();
  }

  private List<SimulatedProcess> form(Kind kind, long seed) {
    simulator = new Simulator(seed, new InlineWorkers());
    simulator.setTap(this);
    elections.clear();
    List<SimulatedProcess> members =
        Threadless.startFive(simulator, kind, name -> 'z' - name.charAt(0), null);
    advance(timeouts(2));
    members.forEach(this::campaign);
    advance(TIMEOUT);
    assertThat(termsOf(members.get(0))).hasSize(ELECTIONS);
    return members;
  }

  private void campaign(SimulatedProcess member) {
    List<Election> opened = new ArrayList<>();
    for (int i = 0; i < ELECTIONS; i++) {
      opened.add(member.cluster().election("e" + i));
    }
    opened.forEach(Election::campaign);
    elections.put(member, opened);
  }

  private void awaitAllLedBy(SimulatedProcess member, Duration limit) {
    simulator
        .scheduler()
        .runUntil(
            () -> elections.get(member).stream().allMatch(Election::isLeader), limit.toNanos());
    assertThat(termsOf(member)).hasSize(ELECTIONS);
  }

  private List<Leadership> termsOf(SimulatedProcess member) {
    return elections.get(member).stream()
        .flatMap(election -> election.leadership().stream())
        .toList();
  }

  private void advance(Duration duration) {
    simulator.scheduler().advance(duration.toNanos());
  }
}
