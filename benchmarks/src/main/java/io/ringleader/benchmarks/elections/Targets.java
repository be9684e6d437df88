package io.ringleader.benchmarks.elections;

import static io.ringleader.benchmarks.elections.Column.ELECT_MS;
import static io.ringleader.benchmarks.elections.Column.FAILOVER_MEDIAN_MS;
import static io.ringleader.benchmarks.elections.Column.FAILOVER_WORST_MS;
import static io.ringleader.benchmarks.elections.Column.HEAP_MIB;
import static io.ringleader.benchmarks.elections.Column.IDLE_FRAMES_PER_S;
import static io.ringleader.benchmarks.elections.Column.IDLE_SEGMENTS_PER_S;
import static io.ringleader.benchmarks.elections.Column.LEAST_LED_PERCENT;
import static io.ringleader.benchmarks.elections.Column.MOST_LED_PERCENT;
import static io.ringleader.benchmarks.elections.Column.THREADS;

import io.ringleader.Guarantee;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** What the project expects of 1,000 and 10,000 elections. */
final class Targets {
  private static final double AVAILABLE_FAILOVER_MILLIS = 250;
  private static final double EXCLUSIVE_FAILOVER_TIMEOUTS = 1.25;

  record Target(String what, double measured, double least, double most) {
    boolean isMet() {
      return least <= measured && measured <= most;
    }

    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "%-6s %s is %.2f; the target is %.0f to %.0f",
          isMet() ? "met" : "MISSED",
          what,
          measured,
          least,
          most);
    }
  }

  private Targets() {}

  /** Returns the targets that these results of one guarantee allow to be judged. */
  static List<Target> of(List<Result> results) {
    Map<Integer, Result> bySize =
        results.stream().collect(Collectors.toMap(it -> it.setup().elections(), it -> it));
    Result one = bySize.get(1);
    Result thousand = bySize.get(1_000);
    Result tenThousand = bySize.get(10_000);
    List<Target> targets = new ArrayList<>();
    if (thousand == null) {
      return targets;
    }
    targets.add(atThousand(LEAST_LED_PERCENT, thousand, 15, 25));
    targets.add(atThousand(MOST_LED_PERCENT, thousand, 15, 25));
    if (thousand.setup().guarantee() == Guarantee.Kind.AVAILABLE) {
      targets.add(atThousand(FAILOVER_WORST_MS, thousand, 0, AVAILABLE_FAILOVER_MILLIS));
    } else if (thousand.setup().guarantee() == Guarantee.Kind.EXCLUSIVE) {
      double limit = EXCLUSIVE_FAILOVER_TIMEOUTS * thousand.setup().failureTimeout().toMillis();
      targets.add(atThousand(FAILOVER_WORST_MS, thousand, 0, limit));
    }
    if (one != null) {
      for (Column column : List.of(IDLE_FRAMES_PER_S, IDLE_SEGMENTS_PER_S, THREADS)) {
        targets.add(ratio(column, thousand, one, 2));
      }
    }
    if (tenThousand != null) {
      for (Column column : List.of(ELECT_MS, FAILOVER_MEDIAN_MS, HEAP_MIB)) {
        targets.add(ratio(column, tenThousand, thousand, 10));
      }
    }
    return targets;
  }

  private static Target atThousand(Column column, Result thousand, double least, double most) {
    return new Target(column + " at 1000", column.of(thousand), least, most);
  }

  private static Target ratio(Column column, Result many, Result few, double most) {
    return new Target(
        "%s at %d / at %d".formatted(column, many.setup().elections(), few.setup().elections()),
        column.of(many) / column.of(few),
        0,
        most);
  }
}
