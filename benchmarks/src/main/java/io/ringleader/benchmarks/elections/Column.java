package io.ringleader.benchmarks.elections;

import io.ringleader.benchmarks.elections.Result.Kill;
import java.util.Locale;

/** The figures that are reported of each cluster. */
enum Column {
  ELECT_MS,
  IDLE_FRAMES_PER_S,
  BUSIEST_FRAMES_PER_S,
  IDLE_SEGMENTS_PER_S,
  IDLE_KB_PER_S,
  IDLE_CPU_PERCENT,
  THREADS,
  HEAP_MIB,
  RESIDENT_MIB,
  FAILOVER_MEDIAN_MS,
  FAILOVER_WORST_MS,
  ALL_KNOW_WORST_MS,
  OTHERS_DISTURBED,
  LEAST_LED_PERCENT,
  MOST_LED_PERCENT;

  double of(Result result) {
    return switch (this) {
      case ELECT_MS -> result.electMillis();
      case IDLE_FRAMES_PER_S -> result.idle().frames();
      case BUSIEST_FRAMES_PER_S -> result.idle().busiestFrames();
      case IDLE_SEGMENTS_PER_S -> result.idle().segments();
      case IDLE_KB_PER_S -> result.idle().kilobytes();
      case IDLE_CPU_PERCENT -> result.idle().cpuPercent();
      case THREADS -> result.idle().threads();
      case HEAP_MIB -> result.idle().heapMebibytes();
      case RESIDENT_MIB -> result.idle().residentMebibytes();
      case FAILOVER_MEDIAN_MS -> result.medianFailoverMillis();
      case FAILOVER_WORST_MS -> result.worstFailoverMillis();
      case ALL_KNOW_WORST_MS ->
          result.kills().stream().mapToDouble(Kill::knownMillis).max().orElseThrow();
      case OTHERS_DISTURBED -> result.kills().stream().mapToDouble(Kill::disturbed).sum();
      case LEAST_LED_PERCENT -> result.percentLed().getMin();
      case MOST_LED_PERCENT -> result.percentLed().getMax();
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
