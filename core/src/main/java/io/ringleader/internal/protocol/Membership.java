package io.ringleader.internal.protocol;

import com.google.common.collect.Sets;
import io.ringleader.Guarantee;
import io.ringleader.internal.protocol.Message.Ping;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who the other members are and which of them are live. */
final class Membership {
  private static final Object OWN_ADDRESS = "self";

  private final Context context;
  private final Map<Long, Link> links = new LinkedHashMap<>();

  /**
   * The links that have a deadline or have been touched. A step that visited all would cost O(n).
   */
  private final Set<Link> active = new LinkedHashSet<>();

  private final Set<Long> conflicting = new HashSet<>();
  private final List<Peer> arrivals = new ArrayList<>();
  private final Peer self;
  private Roster roster;
  private Set<?> view = Set.of();
  private List<Peer> voters = List.of();
  private boolean shadowed;
  private long unshadowedAt;
  private boolean changed;

  Membership(Context context, Card ownCard) {
    this.context = context;
    this.self = new Peer(OWN_ADDRESS, ownCard);
    this.roster = new Roster(List.of(self));
    recount();
  }

  Peer self() {
    return self;
  }

  Roster roster() {
    return roster;
  }

  @Nullable Peer peer(long incarnation) {
    return roster.get(incarnation);
  }

  /** Takes a roster that includes this member as known and live, without any greeting. */
  void assume(Roster formed) {
    roster = formed;
    recount();
  }

  /** Files a card, and returns whether its owner was a stranger. */
  boolean meet(Object address, Card card) {
    long incarnation = card.identity().incarnation();
    Peer known = roster.get(incarnation);
    if (known != null
        && !known.address().equals(address)
        && (view.contains(address) || card.version() > known.card().version())) {
      // A shared channel that reconnects gives the same process a new address.
      forget(incarnation);
      known = null;
    }
    if (known != null && known.card().version() >= card.version()) {
      return false;
    }
    Peer displaced = roster.at(address);
    if (displaced != null && displaced.incarnation() != incarnation) {
      forget(displaced.incarnation());
    }
    Peer peer = new Peer(address, card);
    roster = roster.with(peer);
    changed = true;
    if (known == null) {
      if (!areCompatible(context.settings.guarantee(), card.guarantee())) {
        conflicting.add(incarnation);
      }
      if (hear(peer)) {
        link(peer).setInView(view.contains(address));
      }
      arrivals.add(peer);
      for (Peer twin : roster.named(peer.name())) {
        // Most likely the member has restarted, and nobody has missed its last run yet.
        if (twin.incarnation() != incarnation && twin.incarnation() != context.incarnation()) {
          ask(twin, new Ping(context.now));
        }
      }
    }
    return known == null;
  }

  /** Notes a frame from a member, and returns whether to heed it. */
  boolean hear(Peer peer) {
    Link link = link(peer);
    boolean wasAway = link.state() != Link.State.LIVE || link.isSilent();
    boolean heeded = link.heard();
    if (heeded && wasAway) {
      arrivals.add(peer);
    }
    return heeded;
  }

  void viewChanged(Set<?> others) {
    view = others;
    for (Peer peer : roster.peers()) {
      boolean inView = others.contains(peer.address());
      if (peer.incarnation() != context.incarnation()
          && (!inView || links.containsKey(peer.incarnation()))) {
        link(peer).setInView(inView);
      }
    }
  }

  Link link(Peer peer) {
    Link link = links.get(peer.incarnation());
    if (link == null) {
      link = new Link(context, peer);
      links.put(peer.incarnation(), link);
    }
    active.add(link);
    return link;
  }

  /** Returns the link to a member, if anything has been observed of it. */
  @Nullable Link linkTo(long incarnation) {
    return links.get(incarnation);
  }

  /** Sends a request that any live member answers; one that does not is marked silent. */
  void ask(Peer peer, Message request) {
    context.send(peer, request);
    if (peer.incarnation() != context.incarnation()) {
      link(peer).expectAnswer();
    }
  }

  boolean isLive(long incarnation) {
    Link link = links.get(incarnation);
    return link != null ? link.state() == Link.State.LIVE : roster.get(incarnation) != null;
  }

  boolean isConflicting(Peer peer) {
    return !conflicting.isEmpty() && conflicting.contains(peer.incarnation());
  }

  /** Returns the live members whose guarantee or voters conflict with this member's. */
  List<Peer> conflicts() {
    return conflicting.isEmpty()
        ? List.of()
        : roster.peers().stream()
            .filter(peer -> isConflicting(peer) && isLive(peer.incarnation()))
            .toList();
  }

  /** Returns the names that several responsive processes have. */
  List<String> duplicateNames() {
    return roster.sharedNames().stream()
        .filter(name -> roster.named(name).stream().filter(this::isResponsive).count() > 1)
        .toList();
  }

  /** Returns whether elections count on this member. */
  boolean isResponsive(Peer peer) {
    Link link = links.get(peer.incarnation());
    boolean answers =
        link == null
            ? roster.get(peer.incarnation()) != null
            : link.state() == Link.State.LIVE && !link.isSilent();
    return answers && !isConflicting(peer);
  }

  /** Returns the live voters, this member included. A duplicate name appears twice. */
  List<Peer> voters() {
    return voters;
  }

  /** Returns the sorted names of the responsive voters. */
  List<String> reachableVoters() {
    List<String> names = new ArrayList<>();
    for (Peer voter : voters) {
      if (isResponsive(voter) && !names.contains(voter.name())) {
        names.add(voter.name());
      }
    }
    return names;
  }

  boolean reachesMajority() {
    return !context.hasVoters() || reachableVoters().size() >= context.majority();
  }

  /** Returns whether an earlier live process has this member's name. */
  boolean isShadowed() {
    return shadowed;
  }

  /** Returns since when this process has been the only one entitled to vote under its name. */
  long unshadowedAt() {
    return unshadowedAt;
  }

  void restartWaits() {
    for (Link link : links.values()) {
      link.restartWaits();
    }
  }

  /** Returns the members that have joined or come back since the last call. */
  List<Peer> takeArrivals() {
    if (arrivals.isEmpty()) {
      return List.of();
    }
    List<Peer> result = List.copyOf(arrivals);
    arrivals.clear();
    return result;
  }

  /** Returns whether elections should look at the members again. */
  boolean takeChanged() {
    if (!changed) {
      return false;
    }
    changed = false;
    recount();
    return true;
  }

  long advance() {
    long deadline = Timing.NEVER;
    for (Iterator<Link> all = active.iterator(); all.hasNext(); ) {
      Link link = all.next();
      long linkDeadline = link.advance();
      changed |= link.takeChanged();
      deadline = Math.min(deadline, linkDeadline);
      if (linkDeadline == Timing.NEVER) {
        all.remove();
      }
    }
    return deadline;
  }

  void forgetTheLongGone() {
    for (Link link : List.copyOf(links.values())) {
      if (link.isForgettable()) {
        forget(link.incarnation());
      }
    }
  }

  private void forget(long incarnation) {
    roster = roster.without(incarnation);
    active.remove(links.remove(incarnation));
    conflicting.remove(incarnation);
    changed = true;
  }

  private void recount() {
    List<Peer> liveVoters = new ArrayList<>();
    for (String name : context.settings.guarantee().voters()) {
      for (Peer peer : roster.named(name)) {
        if (isLive(peer.incarnation()) && !isConflicting(peer)) {
          liveVoters.add(peer);
        }
      }
    }
    voters = liveVoters;
    boolean wasShadowed = shadowed;
    shadowed = false;
    for (Peer twin : roster.named(self.name())) {
      shadowed |= isLive(twin.incarnation()) && twin.card().startedBefore(self.card());
    }
    if (wasShadowed && !shadowed) {
      unshadowedAt = context.now;
    }
  }

  /** Any two majorities of sets that differ by one name share a voter. */
  private static boolean areCompatible(Guarantee one, Guarantee other) {
    return one.kind() == other.kind()
        && Sets.symmetricDifference(one.voters(), other.voters()).size() <= 1;
  }
}
