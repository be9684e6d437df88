package io.ringleader.internal.protocol.election;

import com.google.common.primitives.Longs;
import io.ringleader.RevocationReason;
import io.ringleader.internal.protocol.effect.Context;
import io.ringleader.internal.protocol.effect.Effect.Elected;
import io.ringleader.internal.protocol.effect.Effect.Released;
import io.ringleader.internal.protocol.effect.Effect.Revoked;
import io.ringleader.internal.protocol.effect.Wait;
import io.ringleader.internal.protocol.election.Outcome.Certainty;
import io.ringleader.internal.protocol.election.Outcome.Seek;
import io.ringleader.internal.protocol.election.Outcome.Stay;
import io.ringleader.internal.protocol.member.Gossip;
import io.ringleader.internal.protocol.member.Membership;
import io.ringleader.internal.protocol.member.Peers;
import io.ringleader.internal.protocol.message.Claim;
import io.ringleader.internal.protocol.message.Identity;
import io.ringleader.internal.protocol.message.Message.Ended;
import io.ringleader.internal.protocol.message.Message.Heartbeat;
import io.ringleader.internal.protocol.message.Message.Scoped;
import io.ringleader.internal.protocol.message.Message.ShareAnswer;
import io.ringleader.internal.protocol.message.Message.TransferAnswer;
import io.ringleader.internal.protocol.message.Message.Verdict;
import io.ringleader.internal.protocol.message.Message.VoteReply;
import io.ringleader.internal.protocol.message.Peer;
import io.ringleader.internal.protocol.message.Timing;
import io.ringleader.internal.protocol.renewal.Cover;
import io.ringleader.internal.protocol.renewal.SharedTerm;
import io.ringleader.internal.protocol.vote.LeaseBacking;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds a term: sends heartbeats, keeps the lease, and releases the term once the work has drained.
 */
final class Incumbent implements Role {
  private final Context context;
  private final Membership membership;
  private final Audience audience;
  private final Gossip gossip;
  private final Eligibility eligibility;
  private final TermHistory history;
  private final Transfer transfer;
  private final String election;
  private final Claim claim;
  private final LeaseBacking backing;
  private final HeldLease lease;
  private final SharedTerm shared;

  /** Never, while shared renewals stand for all its heartbeats. */
  private long nextBeatAt;

  private long drainUntil = Timing.NEVER;
  private boolean revoked;
  private boolean released;

  /** The term was ended only in order to stand again for a higher one. */
  private boolean outvoted;

  Incumbent(
      Context context,
      Membership membership,
      Audience audience,
      Gossip gossip,
      Eligibility eligibility,
      TermHistory history,
      Transfer transfer,
      String election,
      Claim claim,
      LeaseBacking backing,
      SharedTerm shared) {
    this.context = context;
    this.membership = membership;
    this.audience = audience;
    this.gossip = gossip;
    this.eligibility = eligibility;
    this.history = history;
    this.transfer = transfer;
    this.election = election;
    this.claim = claim;
    this.backing = backing;
    this.shared = shared;
    this.lease = new HeldLease(context, election, claim.term());
  }

  void start() {
    lease.begin(backing.deadline());
    context.termsHeld++;
    eligibility.setWorking(true);
    context.outbox.tell(new Elected(election, claim.leader()));
  }

  @Override
  public RoleKind kind() {
    return RoleKind.INCUMBENT;
  }

  @Override
  public Claim claim() {
    return claim;
  }

  @Override
  public @Nullable Claim knownLeader() {
    return revoked ? null : claim;
  }

  @Override
  public long wordAgeNanos() {
    return lease.isHeld() ? 0 : Timing.NEVER;
  }

  @Override
  public boolean contradictsElection() {
    return true;
  }

  @Override
  public boolean isRoutine(Peer from, Scoped message) {
    return message instanceof VoteReply reply && reply.verdict() == Verdict.YES;
  }

  @Override
  public void onVoteReply(Peer voter, VoteReply reply) {
    backing.onReply(voter, reply);
    lease.extend(backing.deadline());
  }

  @Override
  public void onShareAnswer(Peer from, ShareAnswer answer) {
    shared.onAnswer(from, answer);
  }

  @Override
  public void onTransferAnswer(Peer from, TransferAnswer answer) {
    transfer.onAnswer(from, answer);
  }

  @Override
  public void endTerm(RevocationReason reason) {
    lease.end(reason);
  }

  @Override
  public void onLeaseEnded(long term, RevocationReason reason) {
    if (term == claim.term()) {
      lease.onEndedByRuntime(reason);
    }
  }

  @Override
  public void standAgain(long term) {
    if (term == claim.term()) {
      outvoted |= lease.end(RevocationReason.SUPERSEDED);
    }
  }

  @Override
  public boolean requestTransfer(long term, String memberName) {
    boolean holdsTerm = !revoked && claim.term() == term;
    if (holdsTerm) {
      transfer.request(memberName);
    }
    return holdsTerm;
  }

  /** A higher term has come to light, so there is no point in waiting for the work to drain. */
  @Override
  public void abandon() {
    if (!released) {
      lease.end(RevocationReason.SUPERSEDED);
      revoke();
      release(Identity.NOBODY);
    }
  }

  @Override
  public Outcome advance() {
    Cover cover = shared.findCover();
    lease.setCover(cover);
    // A majority may need both kinds of promise, as when one voter cannot share renewals.
    shared.countVotes(backing);
    lease.extend(backing.deadline());
    if (membership.isShadowed()) {
      lease.end(RevocationReason.SUPERSEDED);
    }
    if (backing.needsNewTerm(lease.heldUntil())) {
      outvoted |= lease.end(RevocationReason.SUPERSEDED);
    }
    long transferDeadline = Timing.NEVER;
    if (lease.isValid()) {
      transferDeadline = transfer.advance();
      if (transfer.isAccepted()) {
        lease.end(RevocationReason.TRANSFERRED);
      }
    }
    if (!lease.isValid()) {
      revoke();
      boolean lapsed = !lease.isHeld() || lease.reason() == RevocationReason.EXPIRED;
      if (lapsed || !eligibility.isWorking() || context.now >= drainUntil) {
        // A leader whose lease has lapsed names no successor, because another may lead already.
        long successor = lapsed ? Identity.NOBODY : chooseSuccessor();
        release(successor);
        return new Seek(claim, Certainty.UNSURE, successor);
      }
    }
    if (context.now >= nextBeatAt || nextBeatAt == Timing.NEVER) {
      beat(cover != null);
    }
    // The lapse of a cover wakes its terms, so they need no alarms of their own.
    long expiresAt = cover == null ? lease.heldUntil() : Timing.NEVER;
    return new Stay(Longs.min(nextBeatAt, expiresAt, drainUntil, transferDeadline));
  }

  /** Sends a heartbeat to each member of the audience for which no shared renewal stands in. */
  private void beat(boolean isCovered) {
    boolean canWait = isCovered || canRelyOnGrants();
    boolean isSkipped = isCovered && !backing.hasLostVoter() && shared.isRenewedEverywhere();
    List<Peer> recipients = isSkipped ? List.of() : audience.of(context.incarnation());
    Heartbeat heartbeat =
        new Heartbeat(election, claim.term(), context.now, context.timing.timeoutNanos());
    boolean hasSent = false;
    for (Peer peer : recipients) {
      if (backing.hasLostVoter() && audience.isVoter(peer)) {
        // One more silent voter could cost the majority. Expecting an answer lets the failure
        // detector notice that in time to stand again before the lease ends.
        membership.ask(peer, heartbeat);
        hasSent = true;
      } else if (!shared.isRenewedAt(peer, canWait)) {
        context.send(peer, heartbeat);
        hasSent = true;
      }
    }
    if (isCovered && !hasSent) {
      nextBeatAt = Timing.NEVER;
    } else {
      nextBeatAt = context.timing.fastestWith(recipients).nextBeatAfter(context.now);
      backing.onHeartbeatSent();
      lease.extend(backing.deadline());
    }
  }

  /**
   * Returns whether the term is new, and its grants will outlast the answers to its first offers.
   */
  private boolean canRelyOnGrants() {
    return context.now < shared.begunAt() + context.nanos(Wait.FIRST_OFFERS)
        && lease.heldUntil() > context.after(Wait.LEASE_IS_AMPLE);
  }

  private void revoke() {
    if (!revoked) {
      revoked = true;
      drainUntil = context.now + context.settings.drainTimeout().toNanos();
      if (lease.reason() != RevocationReason.TRANSFERRED) {
        transfer.fail("the term ended first");
      }
      context.outbox.tell(new Revoked(election, lease.reason()));
      eligibility.onRevoked(lease.reason());
      history.noteOwnEnd(lease.reason());
    }
  }

  private long chooseSuccessor() {
    return outvoted && eligibility.canWin()
        ? context.incarnation()
        : transfer.successor(isLeaving());
  }

  /** An application often withdraws or cordons first, and closes a moment later. */
  private boolean isLeaving() {
    return lease.reason() == RevocationReason.CLOSED
        || lease.reason() == RevocationReason.WITHDRAWN
        || lease.reason() == RevocationReason.CORDONED;
  }

  private void release(long successor) {
    released = true;
    lease.release();
    shared.end(successor);
    context.termsHeld--;
    history.end(claim);
    Ended ended = new Ended(election, claim, successor);
    history.noteOwnRelease(ended);
    List<Peer> recipients = audience.of(context.incarnation());
    Peers.addIfAbsent(recipients, membership.peer(successor));
    for (Peer peer : gossip.targets(Identity.NOBODY, Identity.NOBODY)) {
      Peers.addIfAbsent(recipients, peer);
    }
    for (Peer peer : recipients) {
      context.send(peer, ended);
    }
    context.outbox.tell(new Released(election));
  }
}
