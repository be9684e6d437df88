package io.ringleader.internal.protocol.election;

import static com.google.common.base.Verify.verify;

import com.google.common.primitives.ImmutableLongArray;
import com.google.common.primitives.Longs;
import io.ringleader.RevocationReason;
import io.ringleader.internal.protocol.effect.Context;
import io.ringleader.internal.protocol.effect.Wait;
import io.ringleader.internal.protocol.election.Outcome.Certainty;
import io.ringleader.internal.protocol.election.Outcome.Change;
import io.ringleader.internal.protocol.election.Outcome.Follow;
import io.ringleader.internal.protocol.election.Outcome.Lead;
import io.ringleader.internal.protocol.election.Outcome.Seek;
import io.ringleader.internal.protocol.election.Outcome.Stand;
import io.ringleader.internal.protocol.election.Outcome.Stay;
import io.ringleader.internal.protocol.member.Gossip;
import io.ringleader.internal.protocol.member.Introductions;
import io.ringleader.internal.protocol.member.Membership;
import io.ringleader.internal.protocol.member.Succession;
import io.ringleader.internal.protocol.message.Claim;
import io.ringleader.internal.protocol.message.Message.Acknowledge;
import io.ringleader.internal.protocol.message.Message.Announce;
import io.ringleader.internal.protocol.message.Message.Elect;
import io.ringleader.internal.protocol.message.Message.Ended;
import io.ringleader.internal.protocol.message.Message.Heartbeat;
import io.ringleader.internal.protocol.message.Message.Inquire;
import io.ringleader.internal.protocol.message.Message.NoWord;
import io.ringleader.internal.protocol.message.Message.Release;
import io.ringleader.internal.protocol.message.Message.Scoped;
import io.ringleader.internal.protocol.message.Message.ShareAnswer;
import io.ringleader.internal.protocol.message.Message.ShareOffer;
import io.ringleader.internal.protocol.message.Message.Suppress;
import io.ringleader.internal.protocol.message.Message.TransferAnswer;
import io.ringleader.internal.protocol.message.Message.TransferOffer;
import io.ringleader.internal.protocol.message.Message.VoteReply;
import io.ringleader.internal.protocol.message.Message.VoteRequest;
import io.ringleader.internal.protocol.message.Peer;
import io.ringleader.internal.protocol.message.Timing;
import io.ringleader.internal.protocol.renewal.SharedTerms;
import io.ringleader.internal.protocol.renewal.Supporter;
import io.ringleader.internal.protocol.vote.VoteDesk;
import io.ringleader.internal.protocol.vote.VoterSet;

/** One election on one member. It routes each message, and makes every change of role. */
public final class ElectionMachine {
  private static final int ROLE_CHANGES_PER_EVENT = 32;

  private final String name;
  private final Context context;
  private final Membership membership;
  private final Introductions introductions;
  private final VoterSet voters;
  private final VoteDesk desk;
  private final SharedTerms sharedTerms;
  private final Supporter supporter;
  private final Pacer.Turn turn;
  private final Succession succession;
  private final Audience audience;
  private final Gossip gossip;
  private final Eligibility eligibility;
  private final TermHistory history;
  private final RingElection ring;
  private final ClaimHandler claims;
  private final Publisher publisher;
  private Role role;
  private long roleSince;

  public ElectionMachine(
      String name,
      Context context,
      Membership membership,
      Introductions introductions,
      VoterSet voters,
      VoteDesk desk,
      SharedTerms sharedTerms,
      Supporter supporter,
      Pacer pacer) {
    this.name = name;
    this.context = context;
    this.membership = membership;
    this.introductions = introductions;
    this.voters = voters;
    this.desk = desk;
    this.sharedTerms = sharedTerms;
    this.supporter = supporter;
    this.turn = pacer.newTurn(name);
    this.succession = new Succession(context, membership, name);
    this.audience = new Audience(succession, voters);
    this.gossip = new Gossip(context, membership, succession, name);
    this.eligibility = new Eligibility(context, membership, voters, succession, name);
    this.history = new TermHistory(context, name);
    this.ring = new RingElection(context, membership, succession, eligibility, history, name);
    this.claims = new ClaimHandler(context, membership, voters, gossip, history, name);
    this.role = seek(new Seek(null, Certainty.UNSURE));
    this.publisher = new Publisher(context, membership, eligibility, history, name);
  }

  public String name() {
    return name;
  }

  public Eligibility eligibility() {
    return eligibility;
  }

  public Succession succession() {
    return succession;
  }

  public boolean holdsTerm() {
    return role.kind() == RoleKind.INCUMBENT;
  }

  /** Returns whether a late advance could cost this member a term or an attempt at one. */
  public boolean isPressing() {
    return holdsTerm() || role.isAttempting();
  }

  /**
   * Returns whether the election has never had a leader and only waits for the pacer. A candidate
   * that cannot win now does not count, because it must stand as soon as it can.
   */
  public boolean awaitsFirstTurn() {
    return turn.awaitsFirst() && (!eligibility.isWilling() || eligibility.canWin());
  }

  /** Returns the member whose shared renewals this election follows, or nobody. */
  public long sharingLeader() {
    return role.sharingLeader();
  }

  public boolean hasLookedForLeader() {
    return introductions.isSettled() || history.best() != null;
  }

  /** Returns for how long this member has known of no leader, or 0 if it knows of one. */
  public long leaderlessNanos() {
    return role.claim() == null ? context.now - publisher.changedAt() : 0;
  }

  /** Returns whether nothing would be lost by forgetting this election but its highest term. */
  public boolean isForgettable() {
    return !eligibility.isOpen()
        && !eligibility.isWorking()
        && role.kind() == RoleKind.SEEKER
        && !role.isAttempting()
        && desk.isIdle()
        && succession.otherHeir() == null;
  }

  public boolean knowsOfLeader() {
    return role.claim() != null;
  }

  /** Returns whether a vote waits for a disk, a store or the end of a sit-out. */
  public boolean hasWaitingVote() {
    return desk.isWaiting();
  }

  public long highestTerm() {
    return Math.max(history.highestTerm(), desk.highestTerm());
  }

  public void setOpen(boolean open) {
    eligibility.setOpen(open);
    publisher.reset();
  }

  public void campaign() {
    eligibility.setWilling(true);
    introductions.setWilling(name, true);
  }

  public void withdraw(RevocationReason reason) {
    eligibility.setWilling(false);
    introductions.setWilling(name, false);
    role.endTerm(reason);
  }

  public void onLeaseEnded(long term, RevocationReason reason) {
    role.onLeaseEnded(term, reason);
  }

  /** A checkpoint shows a higher term, so this member must stand again above it. */
  public void onHigherTermFound(long ownTerm, long higherTerm) {
    history.noteTerm(higherTerm);
    role.standAgain(ownTerm);
  }

  public boolean requestTransfer(long term, String memberName) {
    return role.requestTransfer(term, memberName);
  }

  public void onWorkInherited() {
    eligibility.setWorking(true);
  }

  public void onWorkFinished() {
    eligibility.setWorking(false);
  }

  /** Tells a member who leads, if this member knows. */
  public void tellLeader(Peer peer, boolean firstHandOnly) {
    if (!firstHandOnly || role.wordAgeNanos() != Timing.NEVER) {
      claims.tell(role, peer);
    }
  }

  /** Tells a member again whom this one has named as its successor, if none has begun yet. */
  public void repeatRelease(Peer peer) {
    Ended release = history.latestOwnRelease();
    if (release != null) {
      context.send(peer, release);
    }
  }

  /** Returns whether a message can only put deadlines off, so that no advance need follow it. */
  public boolean isRoutine(Peer from, Scoped message) {
    return message instanceof Inquire || role.isRoutine(from, message);
  }

  public void onMessage(Peer from, Scoped message) {
    if (message instanceof Heartbeat beat) {
      desk.onHeartbeat(from, beat);
      if (from.incarnation() != context.incarnation()) {
        apply(claims.onClaim(role, from, new Claim(from.info().identity(), beat.term()), 0));
      }
    } else if (message instanceof VoteReply reply) {
      history.noteTerm(reply.highestTerm());
      role.onVoteReply(from, reply);
    } else if (message instanceof ShareOffer offer) {
      onShareOffer(from, offer);
    } else if (message instanceof ShareAnswer answer) {
      role.onShareAnswer(from, answer);
    } else if (message instanceof Announce announce) {
      apply(claims.onAnnounce(role, from, announce));
      if (claims.isTooOld(announce)) {
        role.onNoWord(from);
      }
    } else if (message instanceof Elect elect) {
      onElect(from, elect);
    } else if (message instanceof Suppress suppress) {
      ring.onSuppress(from, suppress);
    } else if (message instanceof Acknowledge acknowledge) {
      ring.retrace(acknowledge.claim(), acknowledge.path());
      apply(claims.onClaim(role, from, acknowledge.claim(), Announce.HEARSAY));
    } else if (message instanceof Ended ended) {
      desk.onRelease(ended.claim().incarnation(), ended.claim().term());
      apply(claims.onEnded(role, ended));
    } else if (message instanceof Release release) {
      desk.onRelease(release.incarnation(), release.term());
    } else if (message instanceof VoteRequest request) {
      boolean promisedToAnother = desk.onRequest(from, request);
      if (promisedToAnother && role.wordAgeNanos() < context.nanos(Wait.FRESH_WORD)) {
        claims.tell(role, from);
      }
    } else if (message instanceof Inquire) {
      claims.onInquire(role, from);
    } else if (message instanceof NoWord) {
      role.onNoWord(from);
    } else if (message instanceof TransferOffer offer) {
      context.send(from, new TransferAnswer(name, offer.term(), eligibility.canWin()));
    } else if (message instanceof TransferAnswer answer) {
      role.onTransferAnswer(from, answer);
    }
  }

  /** Advances until the role stays, and returns when to advance again. */
  public long advance() {
    for (int changes = 0; ; changes++) {
      verify(changes < ROLE_CHANGES_PER_EVENT, "election '%s' does not come to rest", name);
      advanceRing();
      Role before = role;
      Outcome outcome = role.advance();
      apply(outcome);
      long ringDeadline = advanceRing();
      if (role == before && outcome instanceof Stay stay) {
        if (!role.isAttempting()) {
          turn.endAttempt();
        }
        if (role.kind() != RoleKind.SEEKER) {
          turn.stopWaiting();
        }
        return Longs.min(stay.deadline(), ringDeadline, desk.advance(), eligibility.deadline());
      }
    }
  }

  /** Tells the application of a change, once per step, so that it sees no passing state. */
  public void publish() {
    publisher.publish(role.knownLeader());
  }

  private long advanceRing() {
    Elect nomination = ring.skipSilentTarget();
    if (nomination != null) {
      apply(role.onNominated(nomination));
    }
    return ring.advance();
  }

  private void onShareOffer(Peer leader, ShareOffer offer) {
    ImmutableLongArray.Builder supports = ImmutableLongArray.builder(2);
    Supporter.Session session = supporter.sessionFor(leader, offer);
    if (session != null) {
      desk.share(leader.incarnation(), offer.term(), session.promises(), supports);
      if (role.shareWord(leader, offer.term(), session.word())) {
        supports.add(session.word().id());
      }
    }
    context.send(leader, new ShareAnswer(name, offer.term(), supports.build()));
  }

  private void onElect(Peer from, Elect elect) {
    history.noteTerm(elect.failedTerm());
    Claim leader = role.claim();
    if (leader != null && leader.term() > elect.failedTerm()) {
      ring.suppress(from, elect);
      // Within the first interval, gossip is still on its way to the initiator.
      if (context.now - roleSince > context.timing.intervalNanos()) {
        claims.tellInitiator(role, elect);
      }
    } else if (role.contradictsElection()) {
      claims.tell(role, from);
      if (elect.path().length() > 1) {
        claims.tellInitiator(role, elect);
      }
    } else {
      apply(role.onElect(from, elect));
    }
  }

  /** Makes the change of role that an outcome asks for. Nothing else changes the role. */
  private void apply(Outcome outcome) {
    if (!(outcome instanceof Change change)) {
      return;
    }
    verify(
        role.kind().mayBecome(change.target(), voters.exists()),
        "in election '%s', a %s cannot become a %s",
        name,
        role.kind(),
        change.target());
    role =
        switch (change.target()) {
          case FOLLOWER -> follow((Follow) change);
          case SEEKER -> {
            role.abandon();
            yield seek((Seek) change);
          }
          case NOMINEE -> stand((Stand) change);
          case INCUMBENT -> lead((Lead) change);
        };
    roleSince = context.now;
  }

  private Role follow(Follow change) {
    Claim claim = change.claim();
    boolean isNews = history.isNews(claim);
    long presumedDead = history.presumedDead(role.claim());
    role.abandon();
    history.note(claim);
    ring.forget();
    eligibility.setLatestTally(null);
    Follower follower =
        new Follower(
            context, membership, succession, gossip, eligibility, ring, newProbe(), name, claim);
    follower.start(change.source(), change.wordAt());
    if (isNews && follower.knownLeader() != null) {
      gossip.announce(claim, presumedDead);
    }
    return follower;
  }

  private Role seek(Seek change) {
    if (change.lost() != null) {
      history.noteLost(change.lost());
    }
    return new Seeker(
        context,
        introductions,
        voters,
        succession,
        eligibility,
        history,
        ring,
        newProbe(),
        turn,
        name,
        change);
  }

  private Role stand(Stand change) {
    return new Nominee(
        context, membership, voters, eligibility, history, ring, turn, name, change.named());
  }

  private Role lead(Lead change) {
    Claim claim = change.claim();
    long presumedDead = history.presumedDead(null);
    history.note(claim);
    eligibility.setLatestTally(null);
    // The Elected notice tells the application, so no LeaderChanged follows.
    publisher.record(claim);
    Transfer transfer = new Transfer(context, membership, succession, name, claim.term());
    Incumbent incumbent =
        new Incumbent(
            context,
            membership,
            audience,
            gossip,
            eligibility,
            history,
            transfer,
            name,
            claim,
            change.backing(),
            sharedTerms.begin(name, claim.term()));
    incumbent.start();
    ring.acknowledge(claim);
    gossip.announce(claim, presumedDead);
    return incumbent;
  }

  private LeaderProbe newProbe() {
    return new LeaderProbe(context, membership, audience, name);
  }
}
