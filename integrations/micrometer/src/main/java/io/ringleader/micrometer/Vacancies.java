package io.ringleader.micrometer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import io.ringleader.LeaderChange;
import io.ringleader.LeaderListener;

/** Times the stretches in which this member knows no leader. */
final class Vacancies implements LeaderListener {
  private final Clock clock;
  private final Counter changes;
  private final Timer durations;

  private boolean vacant = true;
  private long vacantSince;
  private long pastNanos;
  private long lastTerm;

  Vacancies(Clock clock, Counter changes, Timer durations) {
    this.clock = clock;
    this.changes = changes;
    this.durations = durations;
    this.vacantSince = clock.monotonicTime();
  }

  @Override
  public synchronized void onLeaderChanged(LeaderChange change) {
    if (change.current().isEmpty()) {
      vacant = true;
      vacantSince = clock.monotonicTime();
      return;
    }
    long waitedNanos = currentNanos();
    // The wait for the first leader is the application's start-up, not an election.
    if (lastTerm != 0) {
      durations.record(waitedNanos, NANOSECONDS);
    }
    pastNanos += waitedNanos;
    vacant = false;
    lastTerm = change.current().get().term();
    changes.increment();
  }

  synchronized long lastTerm() {
    return lastTerm;
  }

  synchronized long currentNanos() {
    return vacant ? clock.monotonicTime() - vacantSince : 0;
  }

  synchronized long totalNanos() {
    return pastNanos + currentNanos();
  }
}
