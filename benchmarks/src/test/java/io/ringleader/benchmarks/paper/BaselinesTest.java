package io.ringleader.benchmarks.paper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.math.IntMath;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The baselines against their textbook counts. The ring has m = n - 1 survivors. */
class BaselinesTest {
  @Test
  void everyoneLearnsOfTheHighestSurvivorWhoeverDetectsOnAnyRing() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      int m = random.nextInt(2, 40);
      RingOrder ring = RingOrder.shuffled(m, seed);
      List<Integer> detectors = random.ints(random.nextInt(1, m), 0, m).distinct().boxed().toList();
      int smallestUid = random.nextInt(1, 100);

      assertThat(
              List.of(
                  Bully.elect(m, detectors),
                  Ring.elect(ring, detectors),
                  Lcr.elect(ring, detectors),
                  HirschbergSinclair.elect(ring, detectors),
                  TimeSlice.elect(ring, smallestUid),
                  VariableSpeeds.elect(ring, smallestUid)))
          .as("seed %d", seed)
          .allMatch(outcome -> outcome.leader() == m - 1 && outcome.informed() == m);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 10, 100})
  void bullyCostsFromLinearToQuadratic(int n) {
    Outcome best = Algorithm.BULLY.elect(Case.BEST, n);
    Outcome lowest = Algorithm.BULLY.elect(Case.LOWEST, n);
    Outcome worst = Algorithm.BULLY.elect(Case.WORST, n);

    assertThat(best.messages()).isZero();
    assertThat(best.announceMessages()).isEqualTo(n - 2);
    assertThat(lowest.totalMessages()).isEqualTo(n * n - n - 2);
    assertThat(lowest.delays()).as("one challenge and one timeout").isEqualTo(3);
    assertThat(worst.messages()).isEqualTo((n - 1L) * (n - 2));
    assertThat(worst.announceDelays()).isOne();
  }

  @Test
  void noLoneDetectorGivesThePapersBullyCountsOfNineAndTwenty() {
    assertThat(IntStream.range(0, 9).mapToLong(id -> Bully.elect(9, List.of(id)).totalMessages()))
        .containsExactly(88L, 71L, 56L, 43L, 32L, 23L, 16L, 11L, 8L);
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 10, 100})
  void ringMakesTwoCircuitsForEachDetector(int n) {
    for (Case scenario : Case.values()) {
      Outcome outcome = Algorithm.RING.elect(scenario, n);

      assertThat(outcome.messages()).isEqualTo(scenario.detectors(n).size() * (n - 1L));
      assertThat(outcome.announceMessages()).isEqualTo(outcome.messages());
      assertThat(outcome.delays()).isEqualTo(n - 1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 9, 100})
  void lcrDependsOnTheOrderOfTheRing(int m) {
    RingOrder ascending = RingOrder.ascending(m);
    Outcome worst = Algorithm.LCR.elect(Case.WORST, m + 1);

    assertThat(Algorithm.LCR.elect(Case.BEST, m + 1).messages()).isEqualTo(m);
    assertThat(Algorithm.LCR.elect(Case.LOWEST, m + 1).totalMessages()).isEqualTo(3 * m - 1);
    assertThat(Lcr.elect(ascending, ascending.everyone()).messages()).isEqualTo(2 * m - 1);
    assertThat(worst.messages()).isEqualTo(m * (m + 1) / 2);
    assertThat(worst.delays()).isEqualTo(m);
    assertThat(worst.announceDelays()).isEqualTo(m - 1);
  }

  @Test
  void lcrAveragesMTimesTheHarmonicNumberOnRandomRings() {
    int m = 100;
    double harmonic = IntStream.rangeClosed(1, m).mapToDouble(i -> 1.0 / i).sum();

    double mean =
        IntStream.range(0, 200)
            .mapToObj(seed -> RingOrder.shuffled(m, seed))
            .mapToLong(ring -> Lcr.elect(ring, ring.everyone()).messages())
            .average()
            .orElseThrow();

    assertThat(mean).isCloseTo(m * harmonic, withinPercentage(3));
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 9, 64, 100, 1000})
  void hirschbergSinclairTakesLinearTimeAndMLogMMessages(int m) {
    int phases = IntMath.log2(m, RoundingMode.CEILING);
    int hopsBeforeLastPhase = 2 * ((1 << phases) - 1);
    Outcome best = Algorithm.HIRSCHBERG_SINCLAIR.elect(Case.BEST, m + 1);
    Outcome worst = Algorithm.HIRSCHBERG_SINCLAIR.elect(Case.WORST, m + 1);

    assertThat(best.delays()).isEqualTo(hopsBeforeLastPhase + m);
    assertThat(best.messages()).isEqualTo(2L * (hopsBeforeLastPhase + m));
    assertThat(worst.delays()).isEqualTo(best.delays());
    assertThat(worst.messages()).isBetween(2L * m * phases, 8L * m * (1 + phases));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 2_000_000_000})
  void timeSliceSendsOneTokenAfterWaitingOutTheSmallerUids(int smallestUid) {
    Outcome outcome = TimeSlice.elect(RingOrder.ascending(50), smallestUid);

    assertThat(outcome.totalMessages()).isEqualTo(50);
    assertThat(outcome.delays()).isEqualTo(50L * (smallestUid - 1));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 2500})
  void variableSpeedsSendsUnderTwoMMessagesInExponentialTime(int smallestUid) {
    Outcome outcome = VariableSpeeds.elect(RingOrder.bitReversed(50), smallestUid);

    assertThat(outcome.messages()).isStrictlyBetween(50L, 100L);
    assertThat(outcome.delays()).isEqualTo(BigInteger.valueOf(50).shiftLeft(smallestUid));
  }

  @Test
  void theAverageCaseOfSevenIsFigureTwo() {
    assertThat(Case.AVERAGE.detectors(7)).containsExactly(1, 3);
  }
}
