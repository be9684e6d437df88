package io.ringleader.benchmarks.failover;

import java.time.Instant;
import java.util.Map;

/**
 * The outcome of one trial.
 *
 * @param measured what was measured, which for a failed trial is what came before the failure
 * @param failure why the trial failed, or empty
 */
record Trial(Cell cell, Instant started, Map<Metric, Double> measured, String failure) {
  boolean failed() {
    return !failure.isEmpty();
  }
}
