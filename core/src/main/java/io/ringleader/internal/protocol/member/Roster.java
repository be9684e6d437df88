package io.ringleader.internal.protocol.member;

import com.google.common.collect.ImmutableList;
import io.ringleader.internal.protocol.message.Peer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The members whose infos are known, live or not. It never changes, so thousands of simulated
 * members can share one, and a failure costs no copy: {@link Membership} tracks who is live.
 */
public final class Roster {
  private static final int RINGS_CACHED = 256;

  /** Compared by identity, to tell whether a {@link Ring} is outdated. */
  static final class Stamp {}

  private final Stamp membersStamp;
  private final Stamp infosStamp = new Stamp();
  private final ImmutableList<Peer> peers;
  private final Map<Long, Integer> indexes = new HashMap<>();
  private final Map<Object, Peer> byAddress = new HashMap<>();
  private final Map<String, List<Peer>> byName = new HashMap<>();
  private final Set<String> sharedNames = new TreeSet<>();

  /** Only the rings in use are kept, so that memory does not grow with elections times members. */
  private final @Nullable Ring[] rings = new Ring[RINGS_CACHED];

  public Roster(Collection<Peer> peers) {
    this(peers, new Stamp());
  }

  private Roster(Collection<Peer> peers, Stamp membersStamp) {
    this.membersStamp = membersStamp;
    this.peers = ImmutableList.copyOf(peers);
    for (Peer peer : peers) {
      indexes.put(peer.incarnation(), indexes.size());
      byAddress.put(peer.address(), peer);
      if (byName.containsKey(peer.name())) {
        sharedNames.add(peer.name());
      }
      byName.computeIfAbsent(peer.name(), unused -> new ArrayList<>(1)).add(peer);
    }
  }

  public List<Peer> peers() {
    return peers;
  }

  public @Nullable Peer get(long incarnation) {
    int index = indexOf(incarnation);
    return index < 0 ? null : peers.get(index);
  }

  /** Returns a member's index in {@link #peers}, or -1. */
  int indexOf(long incarnation) {
    return indexes.getOrDefault(incarnation, -1);
  }

  /** Rosters share this stamp if they have the same members at the same indexes. */
  Stamp membersStamp() {
    return membersStamp;
  }

  Stamp infosStamp() {
    return infosStamp;
  }

  public @Nullable Peer at(Object address) {
    return byAddress.get(address);
  }

  public List<Peer> named(String foldedName) {
    return byName.getOrDefault(foldedName, List.of());
  }

  Set<String> sharedNames() {
    return sharedNames;
  }

  Roster with(Peer peer) {
    List<Peer> changed = new ArrayList<>(peers);
    int index = indexOf(peer.incarnation());
    if (index < 0) {
      changed.add(peer);
      return new Roster(changed);
    }
    boolean ranksAsBefore = changed.set(index, peer).member().equals(peer.member());
    return new Roster(changed, ranksAsBefore ? membersStamp : new Stamp());
  }

  Roster without(long incarnation) {
    List<Peer> changed = new ArrayList<>(peers);
    changed.removeIf(old -> old.incarnation() == incarnation);
    return new Roster(changed);
  }

  Ring ring(String election) {
    int slot = election.hashCode() & (RINGS_CACHED - 1);
    Ring ring = rings[slot];
    if (ring == null || !ring.election().equals(election)) {
      ring = Ring.of(election, this);
      rings[slot] = ring;
    }
    return ring;
  }
}
