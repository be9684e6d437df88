package io.ringleader.internal.protocol;

import io.ringleader.internal.protocol.Message.Ask;
import io.ringleader.internal.protocol.Message.Release;
import io.ringleader.internal.protocol.Message.Verdict;
import io.ringleader.internal.protocol.Message.VoteReply;
import io.ringleader.internal.protocol.Message.VoteRequest;
import java.util.List;

/** The ring's choice, asking the voters: first a poll that binds nobody, then for a term. */
final class Nominee implements Role {
  private final Contest contest;
  private final Context context;
  private final boolean named;
  private final long giveUpAt;
  private Tally tally;

  /** 0 while polling. */
  private long term;

  private long roundStartedAt;
  private long nextRequestAt;

  Nominee(Contest contest, boolean named) {
    this.contest = contest;
    this.context = contest.context;
    this.named = named;
    // Long enough for any promise or sit-out to end.
    this.giveUpAt = context.now + 2 * context.timing.timeoutNanos();
    this.tally = new Tally(context);
    this.roundStartedAt = context.now;
  }

  Tally tally() {
    return tally;
  }

  void onReply(Peer voter, VoteReply reply) {
    boolean answersThisRound =
        term == 0 ? reply.ask() == Ask.POLL : reply.ask() == Ask.GRANT && reply.term() == term;
    if (answersThisRound && reply.stamp() >= roundStartedAt) {
      tally.count(voter, reply);
    }
  }

  void releaseVotes() {
    if (term != 0) {
      for (Peer voter : contest.membership.voters()) {
        context.send(voter, new Release(contest.name, context.incarnation(), term));
      }
    }
  }

  @Override
  public long advance() {
    List<String> reachable = contest.membership.reachableVoters();
    if (!contest.canWin() || (term == 0 && !named && !contest.ringElection.isHeir())) {
      contest.stepBack(Timing.LONG_AGO);
      return Timing.NEVER;
    }
    // With less than an interval left, the first heartbeat might not be answered in time.
    if (tally.majorityUntil() > context.now + intervalNanos()) {
      contest.lead(term, tally);
      return Timing.NEVER;
    }
    if (context.now >= giveUpAt || !tally.leavesMajority(reachable, Verdict.CANNOT_VOTE)) {
      contest.stepBack(context.afterIntervals(4));
      return Timing.NEVER;
    }
    if (term == 0 && tally.saying(Verdict.YES).size() >= context.majority()) {
      startRound(contest.takeNextTerm(), context.now);
    } else if (term != 0 && hasLost(reachable)) {
      releaseVotes();
      // A random pause, so that two nominees do not split the votes again.
      startRound(0, context.now + 1 + context.jitter());
    }
    if (context.now >= nextRequestAt) {
      request();
    }
    return Math.min(nextRequestAt, giveUpAt);
  }

  private long intervalNanos() {
    return context.timing.fastestWith(contest.membership.voters()).intervalNanos();
  }

  private boolean hasLost(List<String> reachable) {
    // A higher term would win that voter, where waiting depends on one whose disk may hang.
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
    tally = new Tally(context);
    roundStartedAt = at;
    nextRequestAt = at;
  }

  private void request() {
    nextRequestAt = context.now + intervalNanos();
    Claim ended = contest.history.lastEnded();
    VoteRequest request =
        new VoteRequest(
            contest.name,
            term == 0 ? Ask.POLL : Ask.GRANT,
            term == 0 ? contest.history.nextTerm() : term,
            context.now,
            context.timing.timeoutNanos());
    for (Peer voter : contest.membership.voters()) {
      if (term == 0) {
        if (ended != null) {
          // The last leader's own release may be lost or still on its way.
          context.send(voter, new Release(contest.name, ended.incarnation(), ended.term()));
        }
        contest.membership.ask(voter, request);
      } else {
        // Not asked: a voter that waits for its disk is not silent.
        context.send(voter, request);
      }
    }
  }
}
