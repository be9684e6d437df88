package io.ringleader.benchmarks.chaos.member;

import io.ringleader.Leader;
import io.ringleader.Leadership;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Asks what an application would ask, and writes the answers to the journal. */
final class Recorder {
  /** Ended leaderships are asked again and again, to catch one that revives. */
  private static final int REMEMBERED_LEADERSHIPS = 8;

  private final Journal journal;
  private final LongSupplier clock;
  private final Supplier<Optional<Leadership>> leadership;
  private final Supplier<Optional<Leader>> leader;
  private final Deque<Watch> watches = new ArrayDeque<>();
  private Optional<Leader> believed = Optional.empty();
  private long lastRoundNanos;

  /** Must be made before the member campaigns. */
  Recorder(
      Journal journal,
      LongSupplier clock,
      Supplier<Optional<Leadership>> leadership,
      Supplier<Optional<Leader>> leader) {
    this.journal = journal;
    this.clock = clock;
    this.leadership = leadership;
    this.leader = leader;
    lastRoundNanos = clock.getAsLong();
  }

  /** Asks every question once, and returns whether this member leads. */
  boolean ask() {
    long roundNanos = clock.getAsLong();
    Optional<Leadership> current = leadership.get();
    if (current.isPresent() && !isWatched(current.get())) {
      watches.addFirst(new Watch(current.get(), roundNanos));
      if (watches.size() > REMEMBERED_LEADERSHIPS) {
        watches.removeLast();
      }
    }
    watches.forEach(Watch::ask);
    lastRoundNanos = roundNanos;

    Optional<Leader> known = leader.get();
    if (!known.equals(believed)) {
      believed = known;
      journal.believe(
          known.map(it -> it.member().name()).orElse(Opinion.NOBODY),
          known.map(Leader::term).orElse(0L),
          clock.getAsLong());
    }
    return current.isPresent();
  }

  private boolean isWatched(Leadership current) {
    return !watches.isEmpty() && watches.getFirst().watched.equals(current);
  }

  private final class Watch {
    private final Leadership watched;
    private int entry;
    private boolean valid = true;

    Watch(Leadership watched, long askedNanos) {
      this.watched = watched;
      begin(askedNanos);
    }

    void ask() {
      long askedNanos = clock.getAsLong();
      boolean wasValid = valid;
      valid = watched.isValid();
      if (valid && wasValid) {
        journal.extend(entry, askedNanos);
      } else if (valid) {
        begin(askedNanos);
      }
    }

    private void begin(long askedNanos) {
      entry = journal.begin(watched.term(), lastRoundNanos, askedNanos, clock.getAsLong());
    }
  }
}
