package io.ringleader.benchmarks.failover;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Made-up trials. */
final class Trials {
  private Trials() {}

  static Trial measuring(Cell cell, Map<Metric, Double> measured) {
    return new Trial(cell, Instant.EPOCH, measured, "");
  }

  static List<Trial> taking(Cell cell, double... failoverMillis) {
    return Arrays.stream(failoverMillis)
        .mapToObj(millis -> measuring(cell, Map.of(Metric.FAILOVER_MS, millis)))
        .toList();
  }

  static Trial failing(Cell cell, String failure) {
    return new Trial(cell, Instant.EPOCH, Map.of(Metric.STARTUP_MS, 900.0), failure);
  }
}
