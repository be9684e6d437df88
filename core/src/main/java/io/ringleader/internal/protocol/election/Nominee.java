package io.ringleader.internal.protocol.election;

import io.ringleader.internal.protocol.effect.Context;
import io.ringleader.internal.protocol.effect.Wait;
import io.ringleader.internal.protocol.election.Outcome.Certainty;
import io.ringleader.internal.protocol.election.Outcome.Lead;
import io.ringleader.internal.protocol.election.Outcome.Seek;
import io.ringleader.internal.protocol.election.Outcome.Stay;
import io.ringleader.internal.protocol.member.Membership;
import io.ringleader.internal.protocol.message.Claim;
import io.ringleader.internal.protocol.message.Message.Ask;
import io.ringleader.internal.protocol.message.Message.Elect;
import io.ringleader.internal.protocol.message.Message.Ended;
import io.ringleader.internal.protocol.message.Message.Release;
import io.ringleader.internal.protocol.message.Message.Scoped;
import io.ringleader.internal.protocol.message.Message.Verdict;
import io.ringleader.internal.protocol.message.Message.VoteReply;
import io.ringleader.internal.protocol.message.Message.VoteRequest;
import io.ringleader.internal.protocol.message.Peer;
import io.ringleader.internal.protocol.message.Timing;
import io.ringleader.internal.protocol.vote.MajorityBacking;
import io.ringleader.internal.protocol.vote.Tally;
import io.ringleader.internal.protocol.vote.VoterSet;
import java.util.List;

/** The ring's choice, asking the voters: first a poll that binds nobody, then for a term. */
final class Nominee implements Role {
  private static final long POLLING = 0;

  /** Long enough for any promise or sit-out to end. */
  private static final int TIMEOUTS_BEFORE_GIVING_UP = 2;

  private final Context context;
  private final Membership membership;
  private final VoterSet voters;
  private final Eligibility eligibility;
  private final TermHistory history;
  private final RingElection ring;
  private final Pacer.Turn turn;
  private final String election;
  private final boolean named;
  private final long giveUpAt;
  private Tally tally;

  /** The term that is being asked for, or {@link #POLLING}. */
  private long term = POLLING;

  private long roundStartedAt;
  private long nextRequestAt;
  private List<Peer> asked = List.of();

  Nominee(
      Context context,
      Membership membership,
      VoterSet voters,
      Eligibility eligibility,
      TermHistory history,
      RingElection ring,
      Pacer.Turn turn,
      String election,
      boolean named) {
    this.context = context;
    this.membership = membership;
    this.voters = voters;
    this.eligibility = eligibility;
    this.history = history;
    this.ring = ring;
    this.turn = turn;
    this.election = election;
    this.named = named;
    this.giveUpAt = context.now + TIMEOUTS_BEFORE_GIVING_UP * context.timing.timeoutNanos();
    this.tally = new Tally(context, voters);
    this.roundStartedAt = context.now;
  }

  @Override
  public RoleKind kind() {
    return RoleKind.NOMINEE;
  }

  @Override
  public boolean isAttempting() {
    return true;
  }

  @Override
  public Outcome onElect(Peer from, Elect elect) {
    ring.absorb(from, elect);
    return Outcome.STAY;
  }

  /** The end of the last term is what a nominee waits for, so it goes on asking. */
  @Override
  public Outcome onTermEnded(Ended ended) {
    return Outcome.STAY;
  }

  /** A poll that is refused for now changes nothing, and the voter answers it again later. */
  @Override
  public boolean isRoutine(Peer from, Scoped message) {
    return message instanceof VoteReply reply
        && reply.ask() == Ask.POLL
        && (term != POLLING || reply.verdict() == Verdict.PROMISED_TO_ANOTHER);
  }

  @Override
  public void onVoteReply(Peer voter, VoteReply reply) {
    boolean answersThisRound =
        term == POLLING
            ? reply.ask() == Ask.POLL
            : reply.ask() == Ask.GRANT && reply.term() == term;
    if (answersThisRound && reply.stamp() >= roundStartedAt) {
      tally.count(voter, reply);
      putOffPoll(reply);
    }
  }

  /**
   * A voter that keeps the poll until its promise ends says yes unasked. Hundreds of repeated polls
   * at just that time would hold up the grants.
   */
  private void putOffPoll(VoteReply reply) {
    if (!turn.isOneOfMany() || term != POLLING || reply.verdict() != Verdict.PROMISED_TO_ANOTHER) {
      return;
    }
    long interval = intervalNanos();
    // The voter keeps the poll for two intervals, and may be most of an interval late.
    if (reply.nanos() < interval + interval / 4) {
      nextRequestAt = Math.max(nextRequestAt, context.now + reply.nanos() + interval);
    }
  }

  @Override
  public void abandon() {
    if (term != POLLING) {
      for (Peer voter : voters.live()) {
        context.send(voter, new Release(election, context.incarnation(), term));
      }
    }
  }

  @Override
  public Outcome advance() {
    eligibility.setLatestTally(tally);
    if (!eligibility.canWin() || (term == POLLING && !named && !ring.isHeir())) {
      return stepBack(Timing.LONG_AGO);
    }
    // With less than an interval left, the first heartbeat might not be answered in time.
    if (tally.majorityUntil() > context.now + intervalNanos()) {
      Claim claim = new Claim(context.identity, term);
      // A higher term may have begun and ended while the votes were on their way.
      return history.isNews(claim)
          ? new Lead(claim, new MajorityBacking(context, voters, tally, term))
          : stepBack(Timing.LONG_AGO);
    }
    List<String> reachable = voters.reachableNames();
    if (context.now >= giveUpAt || !tally.leavesMajority(reachable, Verdict.CANNOT_VOTE)) {
      return stepBack(context.after(Wait.STAND_AGAIN));
    }
    if (term == POLLING && tally.saying(Verdict.YES).size() >= voters.majority()) {
      startRound(history.claimNextTerm(tally.termLimit()).term(), context.now);
    } else if (term != POLLING && hasLost(reachable)) {
      abandon();
      // The pause is random, so that two nominees do not split the votes again.
      startRound(POLLING, context.now + 1 + context.jitter());
    }
    // Seats change hands just when a leader closes, so a new holder is asked without delay.
    boolean holdersChanged =
        voters.areSeats() && context.now >= roundStartedAt && !asked.equals(voters.live());
    if (context.now >= nextRequestAt || holdersChanged) {
      request();
    }
    return new Stay(Math.min(nextRequestAt, giveUpAt));
  }

  private Outcome stepBack(long standAgainAt) {
    eligibility.standAgainAt(standAgainAt);
    return new Seek(null, Certainty.SURE);
  }

  private long intervalNanos() {
    return context.timing.fastestWith(voters.live()).intervalNanos();
  }

  private boolean hasLost(List<String> reachable) {
    // A higher term would win a voter that found this one too low. Waiting for the other voters
    // instead could take long, because a disk may hang.
    boolean stalled =
        context.now >= roundStartedAt + intervalNanos()
            && !tally.saying(Verdict.TERM_TOO_LOW).isEmpty();
    return stalled
        || !tally.leavesMajority(
            reachable,
            Verdict.CANNOT_VOTE,
            Verdict.PROMISED_TO_ANOTHER,
            Verdict.SITTING_OUT,
            Verdict.TERM_TOO_LOW);
  }

  private void startRound(long newTerm, long at) {
    term = newTerm;
    tally = new Tally(context, voters);
    eligibility.setLatestTally(tally);
    roundStartedAt = at;
    nextRequestAt = at;
  }

  /** A wall clock that is ahead must not make the holders of seats write to the store. */
  private long polledTerm() {
    return history.nextTerm(voters.areSeats() ? 0 : VoteReply.NO_TERM_LIMIT);
  }

  private void request() {
    nextRequestAt = context.now + intervalNanos();
    asked = voters.live();
    Claim ended = history.lastEnded();
    VoteRequest request =
        new VoteRequest(
            election,
            term == POLLING ? Ask.POLL : Ask.GRANT,
            term == POLLING ? polledTerm() : term,
            context.now,
            context.timing.timeoutNanos());
    for (Peer voter : voters.live()) {
      if (term == POLLING) {
        if (ended != null) {
          // The last leader's own release may be lost or still on its way.
          context.send(voter, new Release(election, ended.incarnation(), ended.term()));
        }
        membership.ask(voter, request);
      } else {
        // A voter that waits for its disk must not be marked as silent, so no answer is expected.
        context.send(voter, request);
      }
    }
  }
}
