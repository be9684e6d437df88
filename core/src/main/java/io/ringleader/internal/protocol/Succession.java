package io.ringleader.internal.protocol;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.ImmutableLongArray;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one election's ring as this member sees it: successor, heirs and watchers. */
final class Succession {
  /** How many members hear the leader's heartbeats, voters aside. */
  static final int WATCHERS = 4;

  private final Context context;
  private final Membership membership;
  private final String election;
  private Ring ring;

  Succession(Context context, Membership membership, String election) {
    this.context = context;
    this.membership = membership;
    this.election = election;
    this.ring = membership.roster().ring(election);
  }

  Ring ring() {
    if (!ring.isOf(membership.roster())) {
      ring = membership.roster().ring(election);
    }
    return ring;
  }

  /** Returns the next responsive member up the ring, other than the given one. */
  @Nullable Peer successor(long passedOver) {
    for (int steps = 1; steps < ring().seats().size(); steps++) {
      Peer peer = ring.above(context.incarnation(), steps);
      if (peer.incarnation() != passedOver && membership.isResponsive(peer)) {
        return peer;
      }
    }
    return null;
  }

  /**
   * Returns the highest member that may be able to win, which can be this one. The former leader
   * comes last.
   *
   * @param candidates members that have said they are willing, whatever their cards say
   */
  @Nullable Peer heir(
      boolean selfCanWin,
      long formerLeader,
      ImmutableLongArray candidates,
      ImmutableLongArray skipped) {
    Ring.Seat best = selfCanWin ? ring().seat(context.incarnation()) : null;
    for (Ring.Seat seat : ring().willing()) {
      if (isEligible(seat, skipped)) {
        best = better(best, seat, formerLeader);
        if (seat.peer().incarnation() != formerLeader) {
          break;
        }
      }
    }
    for (int i = 0; i < candidates.length(); i++) {
      Ring.Seat seat = ring.seat(candidates.get(i));
      if (seat != null && isEligible(seat, skipped)) {
        best = better(best, seat, formerLeader);
      }
    }
    return best == null ? null : best.peer();
  }

  /** Returns the highest other member that is willing. */
  @Nullable Peer otherHeir() {
    return heir(false, Identity.NOBODY, ImmutableLongArray.of(), ImmutableLongArray.of());
  }

  boolean outranksSelf(Peer peer) {
    Rank own = requireNonNull(ring().seat(context.incarnation())).rank();
    return requireNonNull(ring.seat(peer.incarnation())).rank().isAbove(own);
  }

  /** Returns who watches that leader: the first heirs and, if they are too few, other members. */
  List<Peer> watchers(long leader, boolean selfIsWilling) {
    List<Peer> watchers = new ArrayList<>(WATCHERS);
    long self = context.incarnation();
    boolean selfPending = selfIsWilling && self != leader;
    // The roster's card for this member is not kept current, so it is merged in by rank.
    for (Ring.Seat seat : ring().willing()) {
      if (watchers.size() == WATCHERS) {
        break;
      }
      if (selfPending && !outranksSelf(seat.peer())) {
        selfPending = false;
        addWatcher(watchers, membership.self(), leader);
      }
      if (seat.peer().incarnation() != self) {
        addWatcher(watchers, seat.peer(), leader);
      }
    }
    if (selfPending) {
      addWatcher(watchers, membership.self(), leader);
    }
    for (int i = 0; i < ring.seats().size() && watchers.size() < WATCHERS; i++) {
      addWatcher(watchers, ring.seats().get(i).peer(), leader);
    }
    return watchers;
  }

  private void addWatcher(List<Peer> watchers, Peer peer, long leader) {
    if (watchers.size() < WATCHERS
        && peer.incarnation() != leader
        && !Peers.contain(watchers, peer.incarnation())
        && membership.isResponsive(peer)) {
      watchers.add(peer);
    }
  }

  private boolean isEligible(Ring.Seat seat, ImmutableLongArray skipped) {
    long incarnation = seat.peer().incarnation();
    return incarnation != context.incarnation()
        && !skipped.contains(incarnation)
        && membership.isResponsive(seat.peer());
  }

  private static Ring.Seat better(Ring.@Nullable Seat best, Ring.Seat seat, long formerLeader) {
    if (best == null || best.peer().incarnation() == formerLeader) {
      return seat;
    }
    return seat.peer().incarnation() != formerLeader && seat.rank().isAbove(best.rank())
        ? seat
        : best;
  }
}
