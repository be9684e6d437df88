package io.ringleader.benchmarks.failover;

import com.google.common.base.Stopwatch;
import java.io.PrintWriter;

/** Prints a line for each finished trial, with an estimate of the time left. */
final class Progress {
  private final PrintWriter out;
  private final long total;
  private final Stopwatch running = Stopwatch.createStarted();
  private long done;

  Progress(PrintWriter out, long total) {
    this.out = out;
    this.total = total;
  }

  void finished(Trial trial) {
    done++;
    long secondsLeft = running.elapsed().toMillis() * (total - done) / done / 1_000;
    out.printf(
        "[%3d/%d, %2d:%02d left] %-4s %-26s %s%n",
        done,
        total,
        secondsLeft / 60,
        secondsLeft % 60,
        trial.cell().fault(),
        trial.cell().label(),
        outcome(trial));
  }

  private static String outcome(Trial trial) {
    if (trial.failed()) {
      return "FAILED: " + trial.failure();
    }
    boolean idle = trial.cell().fault() == Fault.NONE;
    double value =
        trial
            .measured()
            .getOrDefault(idle ? Metric.IDLE_CPU_PERCENT : Metric.FAILOVER_MS, Double.NaN);
    return Tables.number(value, 2) + (idle ? "% of a core" : " ms");
  }
}
