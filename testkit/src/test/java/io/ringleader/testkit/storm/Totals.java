package io.ringleader.testkit.storm;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What some number of storms held. */
final class Totals {
  private final Map<Fault, Long> faults = new EnumMap<>(Fault.class);
  private long seeds;
  private long terms;
  private long events;
  private double longestRecoveryInTimeouts;

  void count(Fault fault) {
    faults.merge(fault, 1L, Long::sum);
  }

  void finish(long termsHeld, long eventsRun, double recoveryInTimeouts) {
    seeds++;
    terms += termsHeld;
    events += eventsRun;
    longestRecoveryInTimeouts = Math.max(longestRecoveryInTimeouts, recoveryInTimeouts);
  }

  Totals add(Totals other) {
    other.faults.forEach((fault, count) -> faults.merge(fault, count, Long::sum));
    seeds += other.seeds;
    terms += other.terms;
    events += other.events;
    longestRecoveryInTimeouts =
        Math.max(longestRecoveryInTimeouts, other.longestRecoveryInTimeouts);
    return this;
  }

  Set<Fault> faultsSeen() {
    return faults.keySet();
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%d seeds, %d events, %d elections won, longest recovery %.2f timeouts, faults %s",
        seeds,
        events,
        terms,
        longestRecoveryInTimeouts,
        faults);
  }
}
