package io.ringleader.benchmarks.elections;

import com.google.common.math.Quantiles;
import io.ringleader.benchmarks.elections.Fleet.Setup;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/**
 * The figures of one cluster.
 *
 * @param electMillis from the order to campaign until all members knew a leader of every election
 */
record Result(Setup setup, double electMillis, Idle idle, List<Kill> kills) {
  /** Means per member but for {@code busiestFrames}, and rates per second. */
  record Idle(
      double frames,
      double busiestFrames,
      double segments,
      double kilobytes,
      double cpuPercent,
      double threads,
      double heapMebibytes,
      double residentMebibytes) {}

  /**
   * One member's death and return.
   *
   * @param ledMillis until each of its elections had the new leader that it kept
   * @param knownMillis until all survivors knew those leaders
   * @param disturbed how many other elections changed meanwhile
   * @param percentLed each member's share of the elections after the return and failback
   */
  record Kill(double ledMillis, double knownMillis, long disturbed, List<Double> percentLed) {}

  double medianFailoverMillis() {
    return Quantiles.median().compute(kills.stream().map(Kill::ledMillis).toList());
  }

  double worstFailoverMillis() {
    return kills.stream().mapToDouble(Kill::ledMillis).max().orElseThrow();
  }

  DoubleSummaryStatistics percentLed() {
    return kills.stream()
        .flatMap(kill -> kill.percentLed().stream())
        .mapToDouble(Double::doubleValue)
        .summaryStatistics();
  }
}
