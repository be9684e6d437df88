package io.ringleader.internal.protocol;

import static java.util.Objects.requireNonNull;

import io.ringleader.RevocationReason;
import io.ringleader.internal.protocol.Effect.Elected;
import io.ringleader.internal.protocol.Effect.Released;
import io.ringleader.internal.protocol.Effect.Revoked;
import io.ringleader.internal.protocol.Message.Ask;
import io.ringleader.internal.protocol.Message.Ended;
import io.ringleader.internal.protocol.Message.Heartbeat;
import io.ringleader.internal.protocol.Message.Verdict;
import io.ringleader.internal.protocol.Message.VoteReply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds a term: sends heartbeats, keeps the lease, and lets go once the work has drained. */
final class Incumbent implements Role {
  private final Contest contest;
  private final Context context;
  private final Claim claim;
  private final ElectionObserver observer;
  private final @Nullable Tally tally;
  private final Lease lease;
  private final Transfer transfer;

  /** The lease's deadline, which goes on moving while the work drains. */
  private long heldUntil;

  private long nextBeatAt;
  private boolean revoked;
  private long drainUntil = Timing.NEVER;

  /** A voter has granted a higher term to a rival, and renews this one no more. */
  private boolean refusedAsTooLow;

  /** Such refusals have cost the majority, which a new term would regain. */
  private boolean outvoted;

  /** The tally is null without voters. */
  Incumbent(Contest contest, Claim claim, ElectionObserver observer, @Nullable Tally tally) {
    this.contest = contest;
    this.context = contest.context;
    this.claim = claim;
    this.observer = observer;
    this.tally = tally;
    this.heldUntil = tally != null ? tally.majorityUntil() : unaidedDeadline();
    this.lease = new Lease(heldUntil);
    this.transfer = new Transfer(contest, claim.term(), observer);
    context.outbox.tell(new Elected(observer, claim.leader(), lease));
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
    return context.now < heldUntil ? 0 : Timing.NEVER;
  }

  Transfer transfer() {
    return transfer;
  }

  void end(RevocationReason reason) {
    lease.end(context.now, reason);
  }

  void onReply(Peer voter, VoteReply reply) {
    if (tally == null || reply.ask() == Ask.POLL || reply.term() != claim.term()) {
      return;
    }
    tally.count(voter, reply);
    holdUntil(tally.majorityUntil());
    refusedAsTooLow |= reply.verdict() == Verdict.TERM_TOO_LOW;
  }

  /** Lets go without waiting for the work, because another member leads already. */
  void supersede() {
    end(RevocationReason.SUPERSEDED);
    revoke();
    release(Identity.NOBODY);
  }

  @Override
  public long advance() {
    if (contest.membership.isShadowed()) {
      end(RevocationReason.SUPERSEDED);
    }
    if (refusedAsTooLow && needsNewTerm()) {
      outvoted |= lease.end(context.now, RevocationReason.SUPERSEDED);
    }
    long transferDeadline = Timing.NEVER;
    if (lease.isValidAt(context.now)) {
      transferDeadline = transfer.advance();
      if (transfer.isAccepted()) {
        end(RevocationReason.TRANSFERRED);
      }
    }
    if (!lease.isValidAt(context.now)) {
      revoke();
      boolean lapsed = context.now >= heldUntil || lease.reason() == RevocationReason.EXPIRED;
      if (lapsed || !contest.isWorking() || context.now >= drainUntil) {
        // After a lapse it may be out of touch, and somebody else may lead.
        long successor = lapsed ? Identity.NOBODY : chooseSuccessor();
        release(successor);
        contest.seekAfter(claim, successor);
        return Timing.NEVER;
      }
    }
    if (context.now >= nextBeatAt) {
      beat();
    }
    return Math.min(Math.min(nextBeatAt, heldUntil), Math.min(drainUntil, transferDeadline));
  }

  private boolean needsNewTerm() {
    Tally votes = requireNonNull(tally);
    List<String> reachable = contest.membership.reachableVoters();
    // A silent voter may only be paused, so it is counted on until the lease runs low.
    List<String> countedOn =
        heldUntil > context.afterIntervals(3)
            ? contest.membership.voters().stream().map(Peer::name).distinct().toList()
            : reachable;
    return votes.leavesMajority(reachable, Verdict.SITTING_OUT, Verdict.CANNOT_VOTE)
        && !votes.leavesMajority(
            countedOn, Verdict.SITTING_OUT, Verdict.CANNOT_VOTE, Verdict.TERM_TOO_LOW);
  }

  private void beat() {
    List<Peer> audience = audience();
    nextBeatAt = context.timing.fastestWith(audience).nextBeatAfter(context.now);
    Heartbeat heartbeat =
        new Heartbeat(contest.name, claim.term(), context.now, context.timing.timeoutNanos());
    for (Peer peer : audience) {
      if (refusedAsTooLow && Peers.contain(contest.membership.voters(), peer.incarnation())) {
        // With a voter to spare no longer, a silent one must be noticed before the lease ends.
        contest.membership.ask(peer, heartbeat);
      } else {
        context.send(peer, heartbeat);
      }
    }
    if (tally == null) {
      holdUntil(unaidedDeadline());
    }
  }

  private List<Peer> audience() {
    List<Peer> audience = contest.succession.watchers(context.incarnation(), false);
    for (Peer voter : contest.membership.voters()) {
      Peers.addIfAbsent(audience, voter);
    }
    return audience;
  }

  private long unaidedDeadline() {
    return context.now + Timing.lessDriftMargin(context.timing.timeoutNanos());
  }

  private void holdUntil(long deadline) {
    if (context.now < heldUntil && heldUntil < deadline) {
      heldUntil = deadline;
      lease.extend(context.now, deadline);
    }
  }

  private void revoke() {
    if (!revoked) {
      revoked = true;
      drainUntil = context.now + context.settings.drainTimeout().toNanos();
      if (lease.reason() != RevocationReason.TRANSFERRED) {
        transfer.fail("the term ended first");
      }
      context.outbox.tell(new Revoked(observer, lease.reason()));
      contest.onRevoked(lease.reason());
    }
  }

  private long chooseSuccessor() {
    if (outvoted && contest.canWin()) {
      return context.incarnation();
    }
    Peer heir = transfer.acceptedBy();
    if (heir == null || !contest.membership.isResponsive(heir)) {
      heir = contest.succession.otherHeir();
    }
    return heir != null ? heir.incarnation() : Identity.NOBODY;
  }

  private void release(long successor) {
    contest.history.end(claim);
    Ended ended = new Ended(contest.name, claim, successor);
    List<Peer> audience = audience();
    Peers.addIfAbsent(audience, contest.membership.peer(successor));
    for (Peer peer : contest.gossip.targets(Identity.NOBODY, Identity.NOBODY)) {
      Peers.addIfAbsent(audience, peer);
    }
    for (Peer peer : audience) {
      context.send(peer, ended);
    }
    context.outbox.tell(new Released(observer));
  }
}
