package io.ringleader.internal.protocol.member;

import io.ringleader.internal.protocol.message.MemberInfo;
import io.ringleader.internal.protocol.message.Peer;
import io.ringleader.internal.protocol.message.Rank;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * A roster in the rank order of one election, with the highest member at place 0. It holds only
 * indexes into the roster, so an outdated ring keeps no member's info alive.
 */
public final class Ring {
  static final int NO_PLACE = -1;

  /** Fits no roster that a member has. */
  static final Ring NONE = of("", new Roster(List.of()));

  private final String election;
  private final long key;
  private final Roster.Stamp membersStamp;
  private final Roster.Stamp infosStamp;
  private final int[] indexByPlace;
  private final int[] placeByIndex;
  private final int[] willingPlaces;

  private Ring(String election, long key, Roster roster, int[] indexByPlace, int[] placeByIndex) {
    this.election = election;
    this.key = key;
    this.membersStamp = roster.membersStamp();
    this.infosStamp = roster.infosStamp();
    this.indexByPlace = indexByPlace;
    this.placeByIndex = placeByIndex;
    int[] places = new int[indexByPlace.length];
    int found = 0;
    for (int place = 0; place < places.length; place++) {
      if (peerAt(place, roster).info().isWillingIn(key)) {
        places[found++] = place;
      }
    }
    this.willingPlaces = Arrays.copyOf(places, found);
  }

  static Ring of(String election, Roster roster) {
    List<Peer> peers = roster.peers();
    Rank[] ranks = new Rank[peers.size()];
    Integer[] byRank = new Integer[peers.size()];
    for (int index = 0; index < ranks.length; index++) {
      ranks[index] = Rank.of(election, peers.get(index).info().identity());
      byRank[index] = index;
    }
    Arrays.sort(byRank, Comparator.comparing(index -> ranks[index], Comparator.reverseOrder()));
    int[] indexByPlace = new int[ranks.length];
    int[] placeByIndex = new int[ranks.length];
    for (int place = 0; place < ranks.length; place++) {
      indexByPlace[place] = byRank[place];
      placeByIndex[byRank[place]] = place;
    }
    return new Ring(election, MemberInfo.key(election), roster, indexByPlace, placeByIndex);
  }

  /** Returns an election's ring on the roster, reusing what still holds of its earlier one. */
  static Ring update(Ring earlier, String election, Roster roster) {
    if (earlier.infosStamp == roster.infosStamp()) {
      return earlier;
    }
    return earlier.membersStamp == roster.membersStamp()
        ? new Ring(election, earlier.key, roster, earlier.indexByPlace, earlier.placeByIndex)
        : of(election, roster);
  }

  String election() {
    return election;
  }

  int size() {
    return indexByPlace.length;
  }

  Peer peerAt(int place, Roster roster) {
    return roster.peers().get(indexByPlace[place]);
  }

  /** Returns a member's place, or {@link #NO_PLACE} if the roster does not have it. */
  int placeOf(long incarnation, Roster roster) {
    int index = roster.indexOf(incarnation);
    return index < 0 ? NO_PLACE : placeByIndex[index];
  }

  /** Returns the places of those whose infos say that they are willing, highest first. */
  int[] willingPlaces() {
    return willingPlaces;
  }
}
