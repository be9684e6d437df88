package io.ringleader.internal.protocol.election;

import io.ringleader.internal.protocol.effect.Context;
import io.ringleader.internal.protocol.effect.Wait;
import io.ringleader.internal.protocol.election.Outcome.Certainty;
import io.ringleader.internal.protocol.election.Outcome.Lead;
import io.ringleader.internal.protocol.election.Outcome.Seek;
import io.ringleader.internal.protocol.election.Outcome.Stand;
import io.ringleader.internal.protocol.election.Outcome.Stay;
import io.ringleader.internal.protocol.member.Introductions;
import io.ringleader.internal.protocol.member.Succession;
import io.ringleader.internal.protocol.message.Identity;
import io.ringleader.internal.protocol.message.Message.Elect;
import io.ringleader.internal.protocol.message.Message.VoteReply;
import io.ringleader.internal.protocol.message.Peer;
import io.ringleader.internal.protocol.message.Timing;
import io.ringleader.internal.protocol.vote.OwnBacking;
import io.ringleader.internal.protocol.vote.VoterSet;

/** Knows of no leader: stands if it is the heir, and otherwise starts ring elections. */
final class Seeker implements Role {
  private final Context context;
  private final Introductions introductions;
  private final VoterSet voters;
  private final Succession succession;
  private final Eligibility eligibility;
  private final TermHistory history;
  private final RingElection ring;
  private final LeaderProbe probe;
  private final Pacer.Turn turn;
  private final String election;

  /** When this member last had good reason to believe that nobody leads. */
  private long assuredAt;

  private boolean mustProbeBeforeStanding;

  /** The last leader has named this member as its successor. */
  private boolean named;

  /** The last leader has named another member, which gets its chance until this time. */
  private final long deferUntil;

  private long nextAttemptAt = Timing.LONG_AGO;

  /** The pacer has allowed the next ring election, and the probe before it. */
  private boolean mayInitiate;

  Seeker(
      Context context,
      Introductions introductions,
      VoterSet voters,
      Succession succession,
      Eligibility eligibility,
      TermHistory history,
      RingElection ring,
      LeaderProbe probe,
      Pacer.Turn turn,
      String election,
      Seek cause) {
    this.context = context;
    this.introductions = introductions;
    this.voters = voters;
    this.succession = succession;
    this.eligibility = eligibility;
    this.history = history;
    this.ring = ring;
    this.probe = probe;
    this.turn = turn;
    this.election = election;
    named = cause.successor() == context.incarnation();
    assuredAt = named || cause.certainty() != Certainty.UNSURE ? context.now : Timing.LONG_AGO;
    mustProbeBeforeStanding = cause.certainty() == Certainty.SURE_ENOUGH_TO_ELECT;
    deferUntil =
        named || cause.successor() == Identity.NOBODY
            ? Timing.LONG_AGO
            : context.after(Wait.SUCCESSOR_HEAD_START);
  }

  @Override
  public RoleKind kind() {
    return RoleKind.SEEKER;
  }

  @Override
  public Outcome onElect(Peer from, Elect elect) {
    // The ring keeps a nomination of this member, and advance() acts on it.
    ring.onElect(from, elect);
    return Outcome.STAY;
  }

  @Override
  public boolean isAttempting() {
    return probe.isRunning();
  }

  @Override
  public void onNoWord(Peer from) {
    probe.onNoWord(from);
  }

  @Override
  public Outcome advance() {
    // A new election goes on to wait for the pacer, since thousands of timers would add to a
    // backlog.
    if (context.isListening() && history.best() != null) {
      return new Stay(context.listenUntil);
    }
    if (!introductions.isSettled() && history.best() == null) {
      return Outcome.STAY;
    }
    if (probe.isRunning()) {
      if (!probe.advance()) {
        return new Stay(probe.deadline());
      }
      probe.stop();
      assuredAt = context.now;
      mustProbeBeforeStanding = false;
    }
    if (context.now < deferUntil && !ring.holdsNomination()) {
      return new Stay(deferUntil);
    }
    named &= eligibility.canWin();
    return named || ring.isHeir() ? stand() : electAnother();
  }

  private Outcome stand() {
    // Members that all begin to campaign at once would each see itself as the heir. If each sends
    // its info before it probes, the answers to a probe come after the infos of those that stand.
    boolean isUnannounced =
        !named && history.best() == null && introductions.isHoldingBack(election);
    if (isUnannounced) {
      turn.stopWaiting();
      return Outcome.STAY;
    }
    if (!turn.startAttempt(history.best() != null)) {
      return Outcome.STAY;
    }
    if (!isAssured() || mustProbeBeforeStanding) {
      return startProbe();
    }
    return voters.exists()
        ? new Stand(named)
        : new Lead(history.claimNextTerm(VoteReply.NO_TERM_LIMIT), new OwnBacking(context));
  }

  private Outcome electAnother() {
    ring.passOnNomination();
    if (!eligibility.isOpen() || succession.otherHeir() == null) {
      return Outcome.STAY;
    }
    long attemptAt = Math.max(nextAttemptAt, ring.takesPartUntil());
    if (context.now < attemptAt) {
      return new Stay(attemptAt);
    }
    mayInitiate = mayInitiate || turn.startRingElection(history.best() != null);
    if (!mayInitiate) {
      return Outcome.STAY;
    }
    if (!isAssured()) {
      return startProbe();
    }
    mayInitiate = false;
    int attempt = ring.initiate();
    assuredAt = Timing.LONG_AGO;
    long pause =
        Math.min(
            attempt * context.nanos(Wait.RING_ELECTION), context.nanos(Wait.LONGEST_RING_RETRY));
    nextAttemptAt = context.now + pause + context.jitter();
    return new Stay(nextAttemptAt);
  }

  private boolean isAssured() {
    return assuredAt >= context.listenUntil
        && context.now - assuredAt < context.timing.intervalNanos();
  }

  private Outcome startProbe() {
    probe.start(history.formerLeader());
    return advance();
  }
}
