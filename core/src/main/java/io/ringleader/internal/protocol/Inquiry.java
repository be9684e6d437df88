package io.ringleader.internal.protocol;

import io.ringleader.internal.protocol.Message.Inquire;
import java.util.List;

/** Asks the members that would be hearing a leader whether they do. Any yes cuts it short. */
final class Inquiry {
  private final Contest contest;
  private final Context context;
  private final List<Peer> unanswered;
  private final long leader;
  private long startedAt;
  private boolean repeated;

  /** The leader is asked too if there is one, but its silence is what prompted the question. */
  Inquiry(Contest contest, long leader) {
    this.contest = contest;
    this.context = contest.context;
    this.leader = leader;
    this.unanswered = contest.succession.watchers(leader, false);
    for (Peer voter : contest.membership.voters()) {
      Peers.addIfAbsent(unanswered, voter);
    }
    unanswered.removeIf(
        peer -> peer.incarnation() == context.incarnation() || peer.incarnation() == leader);
    start();
  }

  void onNoWord(Peer from) {
    unanswered.removeIf(peer -> peer.incarnation() == from.incarnation());
  }

  /** Returns whether everyone has said no or stayed silent. */
  boolean foundNothing() {
    long interval = context.timing.intervalNanos();
    if (context.isListening()) {
      return false;
    }
    unanswered.removeIf(peer -> !contest.membership.isResponsive(peer));
    if (startedAt < context.listenUntil) {
      start();
    }
    if (!repeated && !unanswered.isEmpty() && context.now >= startedAt + interval / 2) {
      repeated = true;
      ask();
    }
    return unanswered.isEmpty() || context.now >= startedAt + interval;
  }

  long deadline() {
    long interval = context.timing.intervalNanos();
    return context.isListening()
        ? context.listenUntil
        : startedAt + (repeated ? interval : interval / 2);
  }

  private void start() {
    startedAt = context.now;
    repeated = false;
    ask();
  }

  private void ask() {
    Inquire question = new Inquire(contest.name);
    for (Peer peer : unanswered) {
      contest.membership.ask(peer, question);
    }
    Peer suspect = contest.membership.peer(leader);
    if (suspect != null && leader != context.incarnation() && contest.membership.isLive(leader)) {
      contest.membership.ask(suspect, question);
    }
  }
}
