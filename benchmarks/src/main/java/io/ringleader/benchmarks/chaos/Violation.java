package io.ringleader.benchmarks.chaos;

import java.util.Locale;

/** A broken promise, with its evidence in words. */
record Violation(Promise promise, long atNanos, String evidence) {
  enum Promise {
    NO_REVIVAL,
    ONE_LEADER_PER_TERM,
    RISING_TERMS,
    ONE_LEADER_AT_ONCE,
    NO_MINORITY_LEADER,
    LEADER_DURING_FAULT,
    LEADER_AFTER_HEAL,
    HIGHER_TERM_WINS;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }
}
