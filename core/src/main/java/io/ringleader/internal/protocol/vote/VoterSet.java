package io.ringleader.internal.protocol.vote;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import io.ringleader.Guarantee;
import io.ringleader.internal.Settings;
import io.ringleader.internal.protocol.member.Membership;
import io.ringleader.internal.protocol.message.Peer;
import io.ringleader.internal.protocol.message.Seating;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The one owner of who the voters are, which members vote under their names, and the majority. */
public final class VoterSet {
  private static final List<String> SEAT_NAMES = List.of("seat 1", "seat 2", "seat 3");

  private final Membership membership;
  private final boolean areSeats;
  private final List<String> names;
  private Seating ownSeating = Seating.NONE;
  private List<Peer> live = List.of();

  /** For each live voter, one bit for each of the {@link #names} under which it votes. */
  private long[] liveNameBits = new long[0];

  public VoterSet(Guarantee guarantee, Membership membership) {
    this.membership = membership;
    this.areSeats = Settings.usesSeats(guarantee);
    this.names = areSeats ? SEAT_NAMES : ImmutableList.copyOf(guarantee.voters());
    refresh();
  }

  /** Any two majorities of sets that differ by one name share a voter, so such sets may mix. */
  public static boolean areCompatible(Guarantee one, Guarantee other) {
    return one.kind() == other.kind()
        && Settings.usesSeats(one) == Settings.usesSeats(other)
        && Sets.symmetricDifference(one.voters(), other.voters()).size() <= 1;
  }

  /** Returns whether a leader needs votes, which it does unless the guarantee is available. */
  public boolean exists() {
    return !names.isEmpty();
  }

  /** Returns all the names, sorted, whether or not their members run. */
  public List<String> names() {
    return names;
  }

  public int majority() {
    return names.size() / 2 + 1;
  }

  public boolean areSeats() {
    return areSeats;
  }

  /** Returns whether this member's own name is a voter's. */
  public boolean includesSelf() {
    return !areSeats && names.contains(membership.self().name());
  }

  /**
   * Returns the members that vote and were live at the last {@link #refresh}, this one included. A
   * duplicate name appears twice.
   */
  public List<Peer> live() {
    return live;
  }

  /** Returns the sorted names of the live voters, including those that are silent. */
  public List<String> liveNames() {
    return namesOf(Arrays.stream(liveNameBits).reduce(0, (all, bits) -> all | bits));
  }

  /** Returns the sorted names of the voters that answer. */
  public List<String> reachableNames() {
    return namesOf(reachableBits());
  }

  public List<String> missingNames() {
    List<String> missing = new ArrayList<>(names);
    missing.removeAll(reachableNames());
    return missing;
  }

  public boolean isMajorityReachable() {
    return !exists() || Long.bitCount(reachableBits()) >= majority();
  }

  /** Returns the seats that a member says it has. */
  public Seating seatingOf(Peer peer) {
    return peer.incarnation() == membership.self().incarnation()
        ? ownSeating
        : peer.info().seating();
  }

  public void setOwnSeating(Seating seating) {
    ownSeating = seating;
    refresh();
  }

  /** Looks the live voters up again. Call it whenever the membership has changed. */
  public void refresh() {
    List<Peer> found = new ArrayList<>();
    if (areSeats) {
      found.addAll(membership.roster().peers());
      found.removeIf(peer -> seatingOf(peer).held() == 0);
    } else {
      for (String name : names) {
        found.addAll(membership.roster().named(name));
      }
    }
    found.removeIf(
        peer -> !membership.isLive(peer.incarnation()) || membership.isConflicting(peer));
    live = found;
    liveNameBits = found.stream().mapToLong(this::nameBitsOf).toArray();
  }

  /** Returns the position in {@link #names} of the voter for which a reply speaks, or -1. */
  public int indexOf(Peer sender, int seat) {
    return areSeats ? seat - 1 : names.indexOf(sender.name());
  }

  private long nameBitsOf(Peer voter) {
    return areSeats ? seatingOf(voter).held() : 1L << names.indexOf(voter.name());
  }

  private long reachableBits() {
    long bits = 0;
    for (int i = 0; i < liveNameBits.length; i++) {
      bits |= membership.isResponsive(live.get(i)) ? liveNameBits[i] : 0;
    }
    return bits;
  }

  private List<String> namesOf(long bits) {
    List<String> found = new ArrayList<>(names.size());
    for (int index = 0; index < names.size(); index++) {
      if ((bits & (1L << index)) != 0) {
        found.add(names.get(index));
      }
    }
    return found;
  }
}
