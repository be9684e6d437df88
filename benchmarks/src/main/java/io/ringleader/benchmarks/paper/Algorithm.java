package io.ringleader.benchmarks.paper;

import com.google.common.math.IntMath;
import io.ringleader.Guarantee.Kind;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.function.IntFunction;

/** The rows of the study, and what each case means for each of them. */
enum Algorithm {
  RINGLEADER,
  PAPER_AS_WRITTEN,
  BULLY,
  RING,
  LCR,
  HIRSCHBERG_SINCLAIR,
  TIMESLICE,
  VARIABLE_SPEEDS,
  RINGLEADER_HALF_UNWILLING,
  RINGLEADER_FENCED,
  RINGLEADER_EXCLUSIVE;

  /** The rest are variations of Ringleader, which would only crowd the charts. */
  boolean isCharted() {
    return compareTo(VARIABLE_SPEEDS) <= 0;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Runs one election among n processes, the highest of which has just failed. */
  Outcome elect(Case scenario, int n) {
    return switch (this) {
      case RINGLEADER -> Ringleader.elect(n, scenario.detectors(n));
      case PAPER_AS_WRITTEN -> Ringleader.electAsWritten(n, scenario.detectors(n));
      case RINGLEADER_HALF_UNWILLING -> Ringleader.electWithUpperHalfUnwilling(n, scenario);
      case RINGLEADER_FENCED -> Ringleader.electWithVoters(Kind.FENCED, n, scenario.detectors(n));
      case RINGLEADER_EXCLUSIVE ->
          Ringleader.electWithVoters(Kind.EXCLUSIVE, n, scenario.detectors(n));
      case BULLY -> Bully.elect(n - 1, scenario.detectors(n));
      case RING -> Ring.elect(RingOrder.ascending(n - 1), scenario.detectors(n));
      case LCR -> Lcr.elect(ring(scenario, n, RingOrder::descending), scenario.detectors(n));
      case HIRSCHBERG_SINCLAIR ->
          HirschbergSinclair.elect(
              ring(scenario, n, RingOrder::bitReversed), scenario.detectors(n));
      case TIMESLICE -> TimeSlice.elect(RingOrder.ascending(n - 1), smallestUid(scenario, n));
      case VARIABLE_SPEEDS ->
          VariableSpeeds.elect(ring(scenario, n, RingOrder::bitReversed), smallestUid(scenario, n));
    };
  }

  private static RingOrder ring(Case scenario, int n, IntFunction<RingOrder> worstOrder) {
    return switch (scenario) {
      case BEST, LOWEST -> RingOrder.ascending(n - 1);
      case AVERAGE -> RingOrder.shuffled(n - 1, n);
      case WORST -> worstOrder.apply(n - 1);
    };
  }

  /** The two synchronous algorithms have no detectors: their cost hangs on the smallest UID. */
  private static int smallestUid(Case scenario, int n) {
    return switch (scenario) {
      case BEST, LOWEST -> 1;
      case AVERAGE -> IntMath.sqrt(n, RoundingMode.FLOOR);
      case WORST -> n;
    };
  }
}
