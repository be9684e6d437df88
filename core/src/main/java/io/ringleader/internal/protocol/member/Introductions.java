package io.ringleader.internal.protocol.member;

import com.google.common.primitives.ImmutableLongArray;
import io.ringleader.internal.Limits;
import io.ringleader.internal.protocol.effect.Context;
import io.ringleader.internal.protocol.message.Identity;
import io.ringleader.internal.protocol.message.MemberInfo;
import io.ringleader.internal.protocol.message.Message.Hello;
import io.ringleader.internal.protocol.message.Message.HelloSeen;
import io.ringleader.internal.protocol.message.Peer;
import io.ringleader.internal.protocol.message.Profile;
import io.ringleader.internal.protocol.message.Seating;
import io.ringleader.internal.protocol.message.Timing;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gets this member's info to every other, and decides when a starting member has looked enough. */
public final class Introductions {
  /** The info is sent whole, so a member with many elections sends it less often. */
  private static final long PAUSE_PER_ELECTION_NANOS = 20_000;

  /** How many times a process outside the view is sent a hello before it is given up. */
  private static final int HELLOS_OUTSIDE_VIEW = 12;

  /** How long a member may leave a hello unanswered and still count as live. */
  private static final int TIMEOUTS_WITHOUT_ANSWER = 4;

  private static final class PendingHello {
    long since;
    long dueAt;
    int sent;
    boolean needsTheirInfo;
  }

  private final Context context;
  private final Membership membership;
  private final Map<Object, PendingHello> pendingHellos = new LinkedHashMap<>();
  private final Map<String, Long> willing = new HashMap<>();
  private Set<?> view = Set.of();
  private MemberInfo info;
  private boolean infoIsStale;
  private long nextInfoAt;
  private boolean discoveryFinished;
  private boolean settled;
  private long lookUntil;
  private long incompleteUntil = Timing.LONG_AGO;
  private String whyIncomplete = "";

  public Introductions(Context context, Membership membership) {
    this.context = context;
    this.membership = membership;
    this.lookUntil = context.timing.timeoutNanos();
    this.info = membership.self().info();
  }

  /** Takes this info as seen by everyone. */
  public void assume(MemberInfo seen) {
    info = seen;
    discoveryFinished = true;
  }

  /** Returns whether the member has met everyone there is to meet, or waited long enough. */
  public boolean isSettled() {
    return settled;
  }

  public void discoveryFinished() {
    discoveryFinished = true;
    incompleteUntil = Timing.LONG_AGO;
  }

  public void discoveryIncomplete(long longestWaitNanos, String reason) {
    incompleteUntil = context.now + longestWaitNanos;
    whyIncomplete = reason;
  }

  /** Returns why a member that has met nobody is still looking, if discovery has said. */
  public @Nullable String whyStillLooking() {
    boolean hasMetNobody = membership.roster().peers().size() == 1;
    return hasMetNobody && context.now < incompleteUntil ? whyIncomplete : null;
  }

  /** Sets until when a starting member waits for discovery to finish. */
  public void lookUntil(long deadline) {
    lookUntil = deadline;
  }

  public void setSeating(Seating seating) {
    publish(info.withSeating(seating));
  }

  public void setProfile(Profile profile) {
    if (!profile.equals(info.profile())) {
      publish(info.withProfile(profile));
    }
  }

  public void setWilling(String election, boolean isWilling) {
    if (isWilling) {
      willing.put(election, MemberInfo.key(election));
    } else {
      willing.remove(election);
    }
    infoIsStale = true;
  }

  /** Returns whether the news that this member campaigns in an election waits for its next info. */
  public boolean isHoldingBack(String election) {
    Long key = willing.get(election);
    return key != null && infoIsStale && context.now < nextInfoAt && !info.isWillingIn(key);
  }

  public void viewChanged(Set<?> others) {
    view = others;
    for (Object address : others) {
      discovered(address);
    }
  }

  public void discovered(Object address) {
    if (membership.roster().at(address) == null) {
      askForInfo(address);
    }
  }

  public void askForInfo(Object address) {
    if (pendingHellos.size() < Limits.MEMBERS) {
      pending(address).needsTheirInfo = true;
    }
  }

  /** Nothing runs at this address, so there is no info to wait for. */
  public void refused(Object address) {
    if (!view.contains(address) && membership.roster().at(address) == null) {
      pendingHellos.remove(address);
    }
  }

  public void onHello(Object address, Hello hello) {
    boolean wasStranger = membership.meet(address, hello.info());
    long sender = hello.info().identity().incarnation();
    context.outbox.send(address, sender, new HelloSeen(hello.info().version()));
    if (wasStranger || hello.wantsReply()) {
      pending(address).dueAt = context.now;
    }
    PendingHello pending = pendingHellos.get(address);
    if (pending != null) {
      pending.needsTheirInfo = false;
    }
  }

  public void onHelloSeen(Object address, HelloSeen seen) {
    PendingHello pending = pendingHellos.get(address);
    if (pending != null && seen.version() == info.version() && !pending.needsTheirInfo) {
      pendingHellos.remove(address);
    }
  }

  public long advance() {
    long deadline = infoIsStale ? refreshInfo() : Timing.NEVER;
    boolean awaitsInfo = false;
    for (Iterator<Map.Entry<Object, PendingHello>> all = pendingHellos.entrySet().iterator();
        all.hasNext(); ) {
      Map.Entry<Object, PendingHello> entry = all.next();
      PendingHello pending = entry.getValue();
      Peer peer = membership.roster().at(entry.getKey());
      if (peer != null && context.now - pending.since > patienceNanos()) {
        // A member that closes on a shared channel stays in the view, and its hello can outlive it.
        membership.detector(peer).giveUpIfSilentFor(patienceNanos());
      }
      if (peer == null && pending.sent >= HELLOS_OUTSIDE_VIEW && !view.contains(entry.getKey())) {
        all.remove();
      } else if (peer == null
          || pending.needsTheirInfo
          || membership.isResponsive(peer)
          || membership.isConflicting(peer)) {
        awaitsInfo |= pending.needsTheirInfo;
        deadline = Math.min(deadline, sendHello(entry.getKey(), peer, pending));
      }
    }
    if (whyStillLooking() == null) {
      settled |= (discoveryFinished && !awaitsInfo) || context.now >= lookUntil;
    }
    return deadline;
  }

  /** Asks the members that have come back for the infos that were trimmed while they were gone. */
  public void askForTrimmedInfos() {
    for (Peer peer : membership.trimmedAndLive()) {
      askForInfo(peer.address());
    }
  }

  private long patienceNanos() {
    return TIMEOUTS_WITHOUT_ANSWER * context.timing.timeoutNanos();
  }

  private long sendHello(Object address, @Nullable Peer peer, PendingHello pending) {
    if (context.now >= pending.dueAt) {
      long recipient = peer == null ? Identity.NOBODY : peer.incarnation();
      context.outbox.send(address, recipient, new Hello(info, pending.needsTheirInfo));
      // The pauses grow, because a shared channel has members that will never answer.
      pending.sent = Math.min(pending.sent + 1, HELLOS_OUTSIDE_VIEW);
      long pause = context.timing.intervalNanos() / 2 + pauseForSize();
      pending.dueAt = context.now + pending.sent * pause;
    }
    return pending.dueAt;
  }

  private long pauseForSize() {
    return willing.size() * PAUSE_PER_ELECTION_NANOS;
  }

  private long refreshInfo() {
    if (context.now < nextInfoAt) {
      return nextInfoAt;
    }
    infoIsStale = false;
    nextInfoAt = context.now + pauseForSize();
    ImmutableLongArray keys =
        ImmutableLongArray.copyOf(
            willing.values().stream().mapToLong(Long::longValue).sorted().toArray());
    if (!keys.equals(info.willing())) {
      membership.noteWillingness(info.willing(), keys);
      publish(info.withWilling(keys));
    }
    return Timing.NEVER;
  }

  private void publish(MemberInfo changed) {
    info = changed;
    for (Peer peer : membership.roster().peers()) {
      if (peer.incarnation() != context.incarnation()) {
        PendingHello pending = pending(peer.address());
        pending.dueAt = context.now;
        pending.sent = 0;
      }
    }
  }

  private PendingHello pending(Object address) {
    PendingHello pending = pendingHellos.get(address);
    if (pending == null) {
      pending = new PendingHello();
      pending.since = context.now;
      pendingHellos.put(address, pending);
    }
    return pending;
  }
}
