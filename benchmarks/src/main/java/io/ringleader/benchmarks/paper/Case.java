package io.ringleader.benchmarks.paper;

import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Who detects that the leader, the highest of P0 to P(n-1), has failed. */
enum Case {
  BEST("the highest survivor detects"),
  AVERAGE("√n members detect"),
  WORST("all survivors detect"),
  LOWEST("the lowest member detects");

  private final String meaning;

  Case(String meaning) {
    this.meaning = meaning;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  String meaning() {
    return meaning;
  }

  List<Integer> detectors(int n) {
    return switch (this) {
      case BEST -> List.of(n - 2);
      case AVERAGE -> evenlySpaced(IntMath.sqrt(n, RoundingMode.FLOOR), n);
      case WORST -> IntStream.range(0, n - 1).boxed().toList();
      case LOWEST -> List.of(0);
    };
  }

  /** Spreads k detectors below the highest survivor. Two of seven are figure II's P1 and P3. */
  static List<Integer> evenlySpaced(int k, int n) {
    return IntStream.rangeClosed(1, k).mapToObj(i -> i * (n - 2) / (k + 1)).toList();
  }
}
