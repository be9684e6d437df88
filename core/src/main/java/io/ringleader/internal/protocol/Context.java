package io.ringleader.internal.protocol;

import io.ringleader.Guarantee;
import io.ringleader.internal.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** What all parts of one member share: its settings, the time, and the effects so far. */
final class Context {
  final Settings settings;
  final Identity identity;
  final Timing timing;
  final List<String> voters;
  final SplittableRandom random;
  final int ringHops;
  final Outbox outbox;

  long now;
  long wallMillis;

  /** Until then, after a pause of its own, the member suspects nobody and does not stand. */
  long listenUntil = Timing.LONG_AGO;

  /** At least the highest term of every election that has been forgotten. */
  long forgottenTerm;

  long messagesSuppressed;

  Context(Settings settings, long incarnation, long seed, int ringHops, long wallMillis) {
    this.settings = settings;
    this.identity = new Identity(incarnation, settings.member());
    this.timing = new Timing(settings.failureTimeout().toNanos());
    this.voters = new ArrayList<>(settings.guarantee().voters());
    this.random = new SplittableRandom(seed);
    this.ringHops = ringHops;
    this.outbox = new Outbox(incarnation);
    this.wallMillis = wallMillis;
  }

  long incarnation() {
    return identity.incarnation();
  }

  boolean hasVoters() {
    return settings.guarantee().kind() != Guarantee.Kind.AVAILABLE;
  }

  int majority() {
    return voters.size() / 2 + 1;
  }

  boolean isListening() {
    return now < listenUntil;
  }

  long afterIntervals(int count) {
    return now + timing.intervals(count);
  }

  long jitter() {
    return random.nextLong(timing.intervalNanos());
  }

  void send(Peer to, Message message) {
    outbox.send(to.address(), to.incarnation(), message);
  }
}
