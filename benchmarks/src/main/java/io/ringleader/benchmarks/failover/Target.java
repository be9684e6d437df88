package io.ringleader.benchmarks.failover;

import java.util.List;

/**
 * One of the project's targets, with what a run measured for it.
 *
 * @param value what is compared with the limit; NaN if the run lacks a cell that it needs
 * @param strict whether the value must stay below the limit, rather than at most reach it
 * @param basis the samples that the value comes from
 */
record Target(String what, double value, double limit, boolean strict, List<Sample> basis) {
  static final int ENOUGH_TRIALS = 10;

  /** Says whether the target is met, and whatever weakens that answer. */
  String verdict() {
    long failures = basis.stream().mapToLong(Sample::failures).sum();
    if (failures > 0) {
      return "UNPROVEN: " + failures + " failed";
    }
    if (Double.isNaN(value)) {
      return "not run";
    }
    String verdict = (strict ? value < limit : value <= limit) ? "met" : "MISSED";
    int fewest = basis.stream().mapToInt(sample -> sample.trials().size()).min().orElseThrow();
    return fewest >= ENOUGH_TRIALS ? verdict : verdict + " (only " + fewest + " of 10 trials)";
  }
}
