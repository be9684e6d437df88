package io.ringleader.internal.protocol.member;

import static com.google.common.base.Verify.verify;

import com.google.common.primitives.ImmutableLongArray;
import io.ringleader.internal.protocol.effect.Context;
import io.ringleader.internal.protocol.message.Identity;
import io.ringleader.internal.protocol.message.Peer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads one election's ring as this member sees it: the next member, heirs and watchers. */
public final class Succession {
  /** How many members hear the leader's heartbeats, voters aside. */
  static final int WATCHERS = 4;

  /**
   * Ranking the members is most of the work of an election, so each keeps its ring. Beyond this
   * many members that would take too much memory, and the roster caches the rings in use.
   */
  private static final int LARGEST_RING_KEPT = 12;

  private final Context context;
  private final Membership membership;
  private final String election;
  private Ring keptRing = Ring.NONE;

  public Succession(Context context, Membership membership, String election) {
    this.context = context;
    this.membership = membership;
    this.election = election;
  }

  /** Returns the next responsive member up the ring, other than the given one. */
  public @Nullable Peer nextOnRing(long passedOver) {
    Ring ring = ring();
    int own = placeOf(context.incarnation(), ring);
    for (int steps = 1; steps < ring.size(); steps++) {
      Peer peer = peerAt(Math.floorMod(own - steps, ring.size()), ring);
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
   * @param candidates members that have said they are willing, whatever their infos say
   */
  public @Nullable Peer heir(
      boolean selfCanWin,
      long formerLeader,
      ImmutableLongArray candidates,
      ImmutableLongArray skipped) {
    Ring ring = ring();
    int best = selfCanWin ? placeOf(context.incarnation(), ring) : Ring.NO_PLACE;
    for (int place : ring.willingPlaces()) {
      Peer peer = peerAt(place, ring);
      if (isEligible(peer, skipped)) {
        best = better(best, place, formerLeader, ring);
        if (peer.incarnation() != formerLeader) {
          break;
        }
      }
    }
    for (int i = 0; i < candidates.length(); i++) {
      int place = placeOf(candidates.get(i), ring);
      if (place != Ring.NO_PLACE && isEligible(peerAt(place, ring), skipped)) {
        best = better(best, place, formerLeader, ring);
      }
    }
    return best == Ring.NO_PLACE ? null : peerAt(best, ring);
  }

  /** Returns the highest other member that is willing. */
  public @Nullable Peer otherHeir() {
    return heir(false, Identity.NOBODY, ImmutableLongArray.of(), ImmutableLongArray.of());
  }

  /** Returns the highest other member that is willing and passes the test. */
  public @Nullable Peer otherHeir(Predicate<Peer> test) {
    Ring ring = ring();
    for (int place : ring.willingPlaces()) {
      Peer peer = peerAt(place, ring);
      if (isEligible(peer, ImmutableLongArray.of()) && test.test(peer)) {
        return peer;
      }
    }
    return null;
  }

  public boolean outranksSelf(Peer peer) {
    Ring ring = ring();
    int place = placeOf(peer.incarnation(), ring);
    verify(place != Ring.NO_PLACE, "%s is not in the roster", peer.name());
    return place < placeOf(context.incarnation(), ring);
  }

  /** Returns who watches that leader: the first heirs and, if they are too few, other members. */
  public List<Peer> watchers(long leader, boolean selfIsWilling) {
    List<Peer> watchers = new ArrayList<>(WATCHERS);
    long self = context.incarnation();
    boolean selfPending = selfIsWilling && self != leader;
    Ring ring = ring();
    // The roster's info for this member is not kept current, so it is merged in by rank.
    for (int place : ring.willingPlaces()) {
      if (watchers.size() == WATCHERS) {
        break;
      }
      Peer peer = peerAt(place, ring);
      if (selfPending && !outranksSelf(peer)) {
        selfPending = false;
        addWatcher(watchers, membership.self(), leader);
      }
      if (peer.incarnation() != self) {
        addWatcher(watchers, peer, leader);
      }
    }
    if (selfPending) {
      addWatcher(watchers, membership.self(), leader);
    }
    for (int place = 0; place < ring.size() && watchers.size() < WATCHERS; place++) {
      addWatcher(watchers, peerAt(place, ring), leader);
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

  private boolean isEligible(Peer peer, ImmutableLongArray skipped) {
    return peer.incarnation() != context.incarnation()
        && !skipped.contains(peer.incarnation())
        && membership.isResponsive(peer);
  }

  private int better(int best, int place, long formerLeader, Ring ring) {
    if (best == Ring.NO_PLACE || peerAt(best, ring).incarnation() == formerLeader) {
      return place;
    }
    return peerAt(place, ring).incarnation() != formerLeader && place < best ? place : best;
  }

  private Ring ring() {
    Roster roster = membership.roster();
    if (roster.peers().size() > LARGEST_RING_KEPT) {
      return roster.ring(election);
    }
    keptRing = Ring.update(keptRing, election, roster);
    return keptRing;
  }

  private Peer peerAt(int place, Ring ring) {
    return ring.peerAt(place, membership.roster());
  }

  private int placeOf(long incarnation, Ring ring) {
    return ring.placeOf(incarnation, membership.roster());
  }
}
