package io.ringleader.internal.protocol;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A roster in the rank order of one election. Callers pass over members that are not live. */
final class Ring {
  /** A member's place in the ring. */
  record Seat(Rank rank, Peer peer) implements Comparable<Seat> {
    @Override
    public int compareTo(Seat other) {
      return other.rank.compareTo(rank);
    }
  }

  private final String election;
  private final Roster roster;
  private final List<Seat> seats = new ArrayList<>();
  private final List<Seat> willing = new ArrayList<>();
  private final Map<Long, Integer> places = new HashMap<>();

  Ring(String election, Roster roster) {
    this.election = election;
    this.roster = roster;
    for (Peer peer : roster.peers()) {
      seats.add(new Seat(Rank.of(election, peer.card().identity()), peer));
    }
    Collections.sort(seats);
    long key = Card.key(election);
    for (Seat seat : seats) {
      places.put(seat.peer().incarnation(), places.size());
      if (seat.peer().card().isWillingIn(key)) {
        willing.add(seat);
      }
    }
  }

  String election() {
    return election;
  }

  boolean isOf(Roster other) {
    return roster == other;
  }

  /** Everyone, highest first. */
  List<Seat> seats() {
    return seats;
  }

  /** Those whose cards say that they are willing, highest first. */
  List<Seat> willing() {
    return willing;
  }

  @Nullable Seat seat(long incarnation) {
    Integer place = places.get(incarnation);
    return place == null ? null : seats.get(place);
  }

  /** Returns who sits that many steps above a member, wrapping from the top to the bottom. */
  Peer above(long incarnation, int steps) {
    int place = requireNonNull(places.get(incarnation));
    return seats.get(Math.floorMod(place - steps, seats.size())).peer();
  }
}
