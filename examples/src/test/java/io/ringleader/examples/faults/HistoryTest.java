package io.ringleader.examples.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringleader.examples.local.Event;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryTest {
  private static final long LEASE = 100;

  @Test
  void acceptsTermsThatWaitOutEachLease() {
    History history =
        new History()
            .add("a", List.of(yes(0, 1), yes(50, 1), yes(400, 3)))
            .add("b", List.of(yes(200, 2), yes(250, 2)));

    assertThat(history.violations()).isEmpty();
    assertThat(history.termCount()).isEqualTo(3);
  }

  @Test
  void findsThawedLeaderThatHearsYesOnceMore() {
    History history =
        new History().add("a", List.of(yes(0, 1), yes(300, 1))).add("b", List.of(yes(200, 2)));

    assertThat(history.violations()).singleElement().asString().startsWith("overlap");
  }

  @Test
  void findsFallingTerm() {
    History history = new History().add("a", List.of(yes(0, 2))).add("b", List.of(yes(200, 1)));

    assertThat(history.violations()).singleElement().asString().startsWith("term does not rise");
  }

  @Test
  void findsTermThatRestartedMemberInherits() {
    History history = new History().add("a", List.of(yes(0, 1))).add("a", List.of(yes(200, 1)));

    assertThat(history.violations()).singleElement().asString().startsWith("term does not rise");
  }

  @Test
  void findsSuccessorWithinLeaseOfSilentLeader() {
    History history = new History().add("a", List.of(yes(0, 1))).add("b", List.of(yes(50, 2)));

    assertThat(history.violations()).singleElement().asString().startsWith("lease cut short");
  }

  @Test
  void acceptsSuccessorWithinLeaseThatWasHandedOver() {
    History history =
        new History()
            .add("a", List.of(yes(0, 1), new Event(10, Event.REVOKED, 1, "CLOSED")))
            .add("b", List.of(yes(50, 2)));

    assertThat(history.violations()).isEmpty();
  }

  @Test
  void acceptsFreezeBetweenAnswerAndItsSecondStamp() {
    Event straddling = new Event(50, ProbedMember.VALID, 1, "300 150");
    History history =
        new History().add("a", List.of(yes(0, 1), straddling)).add("b", List.of(yes(200, 2)));

    assertThat(history.violations()).isEmpty();
  }

  private static Event yes(long nanos, long term) {
    return new Event(nanos, ProbedMember.VALID, term, (nanos + 1) + " " + (nanos + LEASE));
  }
}
