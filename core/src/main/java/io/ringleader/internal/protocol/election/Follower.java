package io.ringleader.internal.protocol.election;

import io.ringleader.internal.protocol.effect.Context;
import io.ringleader.internal.protocol.effect.Wait;
import io.ringleader.internal.protocol.election.Outcome.Certainty;
import io.ringleader.internal.protocol.election.Outcome.Seek;
import io.ringleader.internal.protocol.election.Outcome.Source;
import io.ringleader.internal.protocol.election.Outcome.Stay;
import io.ringleader.internal.protocol.member.FailureDetector;
import io.ringleader.internal.protocol.member.Gossip;
import io.ringleader.internal.protocol.member.Membership;
import io.ringleader.internal.protocol.member.Peers;
import io.ringleader.internal.protocol.member.Succession;
import io.ringleader.internal.protocol.message.Claim;
import io.ringleader.internal.protocol.message.Identity;
import io.ringleader.internal.protocol.message.Message.Announce;
import io.ringleader.internal.protocol.message.Message.Elect;
import io.ringleader.internal.protocol.message.Message.Heartbeat;
import io.ringleader.internal.protocol.message.Message.Scoped;
import io.ringleader.internal.protocol.message.Peer;
import io.ringleader.internal.protocol.message.Timing;
import io.ringleader.internal.protocol.renewal.SharedWord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows a leader and finds out when it is gone. */
final class Follower implements Role {
  /** Members outside the watchers ask less often in a larger ring, to bound the watchers' load. */
  private static final int MEMBERS_PER_EXTRA_TIMEOUT = 16;

  private final Context context;
  private final Membership membership;
  private final Succession succession;
  private final Gossip gossip;
  private final Eligibility eligibility;
  private final RingElection ring;
  private final LeaderProbe probe;
  private final String election;
  private final Claim claim;

  /** Spreads the probes of members that all learned of the leader at the same time. */
  private double probePhase;

  /** When this member itself last heard the leader. */
  private long heardAt = Timing.LONG_AGO;

  /** Stands for the leader's heartbeats, once the leader has shared the term. */
  private @Nullable SharedWord sharedWord;

  /** When this member or a witness last heard the leader, or else when the claim first arrived. */
  private long wordAt;

  /** False while the claim is only hearsay about a member that is not live here. */
  private boolean credible;

  /** Witnesses hear the leader, although it is not live here. */
  private boolean heardElsewhere;

  /** The newest word came from a witness, and this member's own is no longer fresh. */
  private boolean reliesOnWitness;

  /** When to probe although the leader has not been silent for long. */
  private long doubtAt = Timing.NEVER;

  Follower(
      Context context,
      Membership membership,
      Succession succession,
      Gossip gossip,
      Eligibility eligibility,
      RingElection ring,
      LeaderProbe probe,
      String election,
      Claim claim) {
    this.context = context;
    this.membership = membership;
    this.succession = succession;
    this.gossip = gossip;
    this.eligibility = eligibility;
    this.ring = ring;
    this.probe = probe;
    this.election = election;
    this.claim = claim;
  }

  void start(Source source, long at) {
    probePhase = context.random.nextDouble();
    credible = membership.isLive(claim.incarnation());
    wordAt = at;
    if (source != Source.HEARSAY) {
      noteWord(source, at);
    }
  }

  @Override
  public RoleKind kind() {
    return RoleKind.FOLLOWER;
  }

  @Override
  public Claim claim() {
    return claim;
  }

  @Override
  public @Nullable Claim knownLeader() {
    return credible ? claim : null;
  }

  @Override
  public long wordAgeNanos() {
    FailureDetector detector = membership.detectorOf(claim.incarnation());
    long age =
        context.now - (sharedWord == null ? heardAt : Math.max(heardAt, sharedWord.heardAt()));
    boolean inDoubt = detector == null || detector.isHinted() || detector.isCrashConfirmed();
    return inDoubt || age >= Timing.lessDriftMargin(context.timing.timeoutNanos())
        ? Timing.NEVER
        : age;
  }

  @Override
  public boolean contradictsElection() {
    return wordAgeNanos() < context.nanos(Wait.FRESH_WORD);
  }

  @Override
  public boolean isRoutine(Peer from, Scoped message) {
    if (message instanceof Announce gossiped) {
      return gossiped.wordAgeNanos() == Announce.HEARSAY && claim.is(gossiped.claim());
    }
    return message instanceof Heartbeat beat
        && credible
        && claim.incarnation() == from.incarnation()
        && claim.term() == beat.term()
        && wordAgeNanos() != Timing.NEVER;
  }

  @Override
  public void onWord(Source source, long at) {
    boolean wasCredible = credible;
    noteWord(source, at);
    if (!wasCredible) {
      gossip.announce(claim, Identity.NOBODY);
    }
  }

  @Override
  public boolean shareWord(Peer leader, long term, SharedWord word) {
    boolean isThisTerm =
        credible && claim.incarnation() == leader.incarnation() && claim.term() == term;
    if (isThisTerm) {
      sharedWord = word;
    }
    return isThisTerm;
  }

  @Override
  public long sharingLeader() {
    return sharedWord == null ? Identity.NOBODY : claim.incarnation();
  }

  @Override
  public void abandon() {
    if (sharedWord != null) {
      sharedWord.leave(election, claim.term());
      sharedWord = null;
    }
  }

  @Override
  public void onNoWord(Peer from) {
    probe.onNoWord(from);
  }

  @Override
  public Outcome onElect(Peer from, Elect elect) {
    noteSharedWord();
    if (ring.onElect(from, elect)) {
      return onNominated(elect);
    }
    // This member has passed the ELECTION on, and should soon hear of a new leader.
    doubtAt = Math.min(doubtAt, context.after(Wait.RING_ELECTION));
    return Outcome.STAY;
  }

  @Override
  public Outcome onNominated(Elect elect) {
    if (noteSharedWord()) {
      return Outcome.STAY;
    }
    if (reliesOnWitness || !credible || elect.failedTerm() != claim.term()) {
      doubtAt = context.now;
      return Outcome.STAY;
    }
    return giveLeaderUp();
  }

  @Override
  public Outcome advance() {
    noteSharedWord();
    FailureDetector detector = membership.detectorOf(claim.incarnation());
    FailureDetector.State state = detector == null ? null : detector.state();
    boolean live = membership.isLive(claim.incarnation());
    heardElsewhere &= !live;
    boolean gone = !live && !heardElsewhere;
    if (state == FailureDetector.State.LEFT) {
      return giveLeaderUp();
    }
    if (gone && credible && state == FailureDetector.State.REFUSED) {
      // If this member has not heard the leader itself, the refusal may be a firewall's.
      boolean hasHeardLeader = heardAt >= context.listenUntil && heardAt != Timing.LONG_AGO;
      return new Seek(claim, hasHeardLeader ? Certainty.SURE : Certainty.SURE_ENOUGH_TO_ELECT);
    }
    if (!probe.isRunning()) {
      long probeAt = gone ? context.now : Math.min(doubtAt, silenceDeadline());
      probeAt = Math.max(probeAt, context.listenUntil);
      if (context.now < probeAt) {
        return new Stay(probeAt);
      }
      probe.start(claim.incarnation());
    }
    return probe.advance() ? new Seek(claim, Certainty.SURE) : new Stay(probe.deadline());
  }

  /** Catches up on the renewals since the last call, and returns whether there was any. */
  private boolean noteSharedWord() {
    SharedWord word = sharedWord;
    if (word == null) {
      return false;
    }
    if (word.isClosed()) {
      sharedWord = null;
    }
    boolean isNewer = word.heardAt() > heardAt;
    if (isNewer) {
      noteWord(Source.LEADER, word.heardAt());
      // The word may be older than the news that the leader is gone.
      heardElsewhere = false;
    }
    return isNewer;
  }

  private void noteWord(Source source, long at) {
    if (source == Source.LEADER) {
      heardAt = at;
    }
    reliesOnWitness =
        source != Source.LEADER
            && (reliesOnWitness || at > heardAt + context.nanos(Wait.FRESH_WORD));
    wordAt = Math.max(wordAt, at);
    credible = true;
    heardElsewhere = !membership.isLive(claim.incarnation());
    doubtAt = Timing.NEVER;
    probe.stop();
    ring.forget();
  }

  /** A member that was paused since its last word may have missed a whole change of leader. */
  private Outcome giveLeaderUp() {
    return new Seek(claim, wordAt >= context.listenUntil ? Certainty.SURE : Certainty.UNSURE);
  }

  private long silenceDeadline() {
    if (sharedWord != null) {
      return Timing.NEVER;
    }
    long timeout = context.timing.timeoutNanos();
    if (context.now < wordAt + timeout || heardElsewhere || isWatcher()) {
      return wordAt + timeout;
    }
    long spread = timeout * (membership.roster().peers().size() / MEMBERS_PER_EXTRA_TIMEOUT);
    return wordAt + 2 * timeout + spread / 2 + (long) (spread * probePhase);
  }

  private boolean isWatcher() {
    List<Peer> watchers = succession.watchers(claim.incarnation(), eligibility.isWilling());
    return Peers.contain(watchers, context.incarnation());
  }
}
