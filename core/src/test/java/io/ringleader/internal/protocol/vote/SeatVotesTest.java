package io.ringleader.internal.protocol.vote;

import static io.ringleader.internal.protocol.Fixture.ELECTION;
import static io.ringleader.internal.protocol.Fixture.EXCLUSIVE;
import static io.ringleader.internal.protocol.Fixture.SEATED;
import static io.ringleader.internal.protocol.Fixture.TIMEOUT;
import static io.ringleader.internal.protocol.Fixture.stranger;
import static io.ringleader.internal.protocol.vote.Ballots.ms;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringleader.Guarantee;
import io.ringleader.internal.protocol.Fixture;
import io.ringleader.internal.protocol.effect.Effect.Send;
import io.ringleader.internal.protocol.message.Message.Ask;
import io.ringleader.internal.protocol.message.Message.Heartbeat;
import io.ringleader.internal.protocol.message.Message.Verdict;
import io.ringleader.internal.protocol.message.Message.VoteReply;
import io.ringleader.internal.protocol.message.Message.VoteRequest;
import io.ringleader.internal.protocol.message.Peer;
import io.ringleader.internal.protocol.message.Seating;
import io.ringleader.internal.protocol.message.Timing;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the vote layer does when its voters are seats, which come and go. */
class SeatVotesTest {

  private final Fixture member = new Fixture("p", SEATED, null);
  private final SettableSeat first = new SettableSeat(1);
  private final SettableSeat second = new SettableSeat(2);
  private final List<Mandate> held = new ArrayList<>(List.of(first));
  private final VoteDesk desk = member.newDesk(held);

  @Test
  void aSeatKeepsItsPromiseWhileOthersComeAndGo() {
    assertThat(ask("x", Ask.GRANT, 5)).containsExactly("1 YES 800");

    held.add(second);
    assertThat(ask("y", Ask.GRANT, 6)).containsExactly("1 PROMISED_TO_ANOTHER 800", "2 YES 800");

    held.remove(first);
    held.add(new SettableSeat(1));
    assertThat(ask("x", Ask.GRANT, 7)).containsExactly("2 PROMISED_TO_ANOTHER 800", "1 YES 800");

    held.clear();
    assertThat(ask("x", Ask.GRANT, 8)).containsExactly("0 CANNOT_VOTE 0");
  }

  @Test
  void aSeatJustTakenHearsHeartbeatsAndReleases() {
    held.set(0, second);
    desk.onHeartbeat(stranger("x"), new Heartbeat(ELECTION, 5, 0, TIMEOUT));
    assertThat(replies()).containsExactly("2 YES 800");

    held.set(0, first);
    desk.onRelease(Fixture.incarnation("x"), 5);
    assertThat(ask("x", Ask.GRANT, 5)).containsExactly("1 TERM_TOO_LOW 0");
  }

  @Test
  void aRestingSeatLeavesTheAnswerToItsNextHolder() {
    held.add(second);
    first.rests = true;

    assertThat(ask("x", Ask.GRANT, 5)).containsExactly("2 YES 800");
    desk.onHeartbeat(stranger("x"), new Heartbeat(ELECTION, 5, 0, TIMEOUT));
    assertThat(replies()).containsExactly("2 YES 800");
  }

  @ParameterizedTest
  @CsvSource({"false, false, 1", "true, false, 0", "false, true, 0"})
  void aYesThatWaitedForTheStoreNeedsItsSeat(boolean rests, boolean lost, int replies) {
    assertThat(ask("x", Ask.GRANT, 101)).isEmpty();
    first.ceiling = 200;
    first.rests = rests;
    held.removeIf(seat -> lost);

    desk.advance();

    assertThat(replies()).hasSize(replies);
  }

  @Test
  void aPromiseEndsWithItsSeatAndIsNotedForTheNextHolder() {
    member.context.now = ms(50);
    first.lastsNanos = ms(300);

    assertThat(ask("x", Ask.GRANT, 5)).containsExactly("1 YES 300");
    assertThat(first.promises).containsExactly("5 until 350");
  }

  @ParameterizedTest
  @CsvSource({"100, 1 YES 800", "101, 1 CANNOT_VOTE 0"})
  void whileTheStoreFailsAPollNeedsRoomUnderTheCeiling(long term, String reply) {
    first.storeFails = true;

    assertThat(ask("x", Ask.POLL, term)).containsExactly(reply);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "two seats of one holder, p, 1, p, 2, true",
    "two seats of two holders, p, 3, q, 2, true",
    "one seat twice, p, 1, p, 1, false",
    "one seat from two holders, p, 1, q, 1, false",
    "a reply without a seat, p, 1, q, 0, false"
  })
  void votesAreCountedBySeat(
      String rule, String holder, int seat, String otherHolder, int otherSeat, boolean wins) {
    Tally tally = new Tally(member.context, member.voters);

    tally.count(stranger(holder), reply(Ask.GRANT, Verdict.YES, seat, 90));
    tally.count(stranger(otherHolder), reply(Ask.GRANT, Verdict.YES, otherSeat, 90));

    assertThat(tally.majorityUntil()).isEqualTo(wins ? ms(760) : Timing.LONG_AGO);
  }

  @Test
  void theTermLimitIsTheLowestOfThoseWhoSayYes() {
    Tally tally = new Tally(member.context, member.voters);

    tally.count(stranger("p"), reply(Ask.POLL, Verdict.YES, 1, 70));
    tally.count(stranger("q"), reply(Ask.POLL, Verdict.YES, 2, 90));
    tally.count(stranger("r"), reply(Ask.POLL, Verdict.SITTING_OUT, 3, 10));

    assertThat(tally.termLimit()).isEqualTo(70);
  }

  @Test
  void theVotersAreTheSeatsThatMembersSayTheyHold() {
    Seating third = new Seating(0b110, 0b100, 0b100, false);
    Ballots.meet(member, stranger("q").info().withSeating(third));
    Ballots.meet(member, stranger("r").info());
    VoterSet voters = member.voters;
    assertThat(voters.reachableNames()).containsExactly("seat 3");

    voters.setOwnSeating(new Seating(0b001, 0b001, 0, false));

    assertThat(voters.live()).map(Peer::name).containsExactly("p", "q");
    assertThat(voters.missingNames()).containsExactly("seat 2");
    assertThat(voters.includesSelf()).isFalse();
  }

  @Test
  void seatsDoNotMixWithNames() {
    assertThat(member.voters.areSeats()).isTrue();
    assertThat(new Fixture("a", EXCLUSIVE, null).voters.areSeats()).isFalse();
    assertThat(VoterSet.areCompatible(SEATED, Guarantee.exclusive("a"))).isFalse();
  }

  private static VoteReply reply(Ask ask, Verdict verdict, int seat, long termLimit) {
    return new VoteReply(ELECTION, ask, 5, 0, verdict, 5, TIMEOUT, seat, termLimit);
  }

  private List<String> ask(String rival, Ask ask, long term) {
    desk.onRequest(stranger(rival), new VoteRequest(ELECTION, ask, term, 0, TIMEOUT));
    return replies();
  }

  /** Returns each reply's seat, verdict and milliseconds. */
  private List<String> replies() {
    return member.context.outbox.drain().stream()
        .flatMap(effect -> ((Send) effect).frame().messages().stream())
        .map(VoteReply.class::cast)
        .map(reply -> reply.seat() + " " + reply.verdict() + " " + reply.nanos() / ms(1))
        .toList();
  }
}
