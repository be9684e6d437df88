package io.ringleader.internal.protocol;

import org.jspecify.annotations.Nullable;

/** Knows of no leader: stands if it is the heir, and otherwise starts ring elections. */
final class Seeker implements Role {
  private final Contest contest;
  private final Context context;

  /** When it last had good reason to believe that nobody leads. */
  private long assuredAt;

  private boolean mustAskBeforeStanding;

  /** The last leader has named this member as its successor. */
  private boolean named;

  /** Until then, the member that the last leader named gets its chance. */
  private long deferUntil = Timing.LONG_AGO;

  private long nextAttemptAt = Timing.LONG_AGO;
  private @Nullable Inquiry inquiry;

  Seeker(Contest contest, boolean assured) {
    this.contest = contest;
    this.context = contest.context;
    this.assuredAt = assured ? context.now : Timing.LONG_AGO;
  }

  void askBeforeStanding() {
    mustAskBeforeStanding = true;
  }

  void onSuccessorNamed(long successor) {
    if (successor == context.incarnation()) {
      named = true;
      assuredAt = context.now;
    } else if (successor != Identity.NOBODY) {
      deferUntil = context.afterIntervals(2);
    }
  }

  void onNoWord(Peer from) {
    if (inquiry != null) {
      inquiry.onNoWord(from);
    }
  }

  @Override
  public long advance() {
    RingElection ring = contest.ringElection;
    if (context.isListening()) {
      return context.listenUntil;
    }
    if (!contest.hasLookedForLeader()) {
      return Timing.NEVER;
    }
    if (inquiry != null) {
      if (!inquiry.foundNothing()) {
        return inquiry.deadline();
      }
      inquiry = null;
      assuredAt = context.now;
      mustAskBeforeStanding = false;
    }
    if (context.now < deferUntil && !ring.holdsNomination()) {
      return deferUntil;
    }
    named &= contest.canWin();
    if (named || ring.isHeir()) {
      if (!isAssured() || mustAskBeforeStanding) {
        return inquire();
      }
      contest.stand(named);
      return Timing.NEVER;
    }
    ring.passOnNomination();
    if (!contest.isOpen() || contest.succession.otherHeir() == null) {
      return Timing.NEVER;
    }
    long attemptAt = Math.max(nextAttemptAt, ring.takesPartUntil());
    if (context.now < attemptAt) {
      return attemptAt;
    }
    if (!isAssured()) {
      return inquire();
    }
    int attempt = ring.initiate();
    assuredAt = Timing.LONG_AGO;
    nextAttemptAt = context.afterIntervals(Math.min(2 * attempt, 6)) + context.jitter();
    return nextAttemptAt;
  }

  private boolean isAssured() {
    return assuredAt >= context.listenUntil
        && context.now - assuredAt < context.timing.intervalNanos();
  }

  private long inquire() {
    inquiry = new Inquiry(contest, contest.formerLeader());
    return advance();
  }
}
