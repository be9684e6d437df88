package io.ringleader.benchmarks.failover;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The results as Markdown tables, which read as well in a terminal as in the docs. */
final class Tables {
  private Tables() {}

  static String of(Results results) {
    StringBuilder text =
        new StringBuilder("Medians, but for worst and stale. Times are in ms.\n\n");
    text.append(cells(results)).append('\n').append(targets(results));
    for (Trial trial : results.trials()) {
      if (trial.failed()) {
        text.append(
            "\nFAILED %s, %s: %s\n"
                .formatted(trial.cell().fault(), trial.cell().label(), trial.failure()));
      }
    }
    return text.toString();
  }

  private static String cells(Results results) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Signal",
            "System",
            "Trials",
            "Failover",
            "Worst",
            "All know",
            "Stale",
            "First leader",
            "Start-up",
            "MiB",
            "Threads",
            "CPU %"));
    results
        .byCell()
        .forEach(
            (cell, sample) ->
                rows.add(
                    List.of(
                        cell.fault().toString(),
                        cell.label(),
                        sample.trials().size()
                            + (sample.failures() > 0 ? " (" + sample.failures() + " failed)" : ""),
                        number(sample.median(Metric.FAILOVER_MS), 1),
                        number(sample.worst(Metric.FAILOVER_MS), 1),
                        number(sample.median(Metric.ALL_KNOW_MS), 1),
                        stale(sample),
                        number(sample.median(Metric.FIRST_LEADER_MS), 0),
                        number(sample.median(Metric.STARTUP_MS), 0),
                        number(sample.median(Metric.MEMORY_MIB), 1),
                        number(sample.median(Metric.THREADS), 0),
                        number(sample.median(Metric.IDLE_CPU_PERCENT), 2))));
    return table(rows);
  }

  private static String stale(Sample sample) {
    double answers = sample.total(Metric.ANSWERS);
    return Double.isNaN(answers)
        ? ""
        : number(sample.total(Metric.STALE_ANSWERS), 0) + " of " + number(answers, 0);
  }

  private static String targets(Results results) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Target", "Measured", "Limit", "Verdict"));
    for (Target target : Targets.of(results.trials())) {
      rows.add(
          List.of(
              target.what(),
              number(target.value(), 2),
              (target.strict() ? "< " : "<= ") + number(target.limit(), 2),
              target.verdict()));
    }
    return table(rows);
  }

  static String number(double value, int decimals) {
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, "%." + decimals + "f", value);
  }

  private static String table(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int column = 0; column < widths.length; column++) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder("|");
      for (int column = 0; column < widths.length; column++) {
        line.append(' ').append(Strings.padEnd(row.get(column), widths[column], ' ')).append(" |");
      }
      lines.add(line.toString());
    }
    lines.add(1, lines.get(0).replaceAll("[^|]", "-"));
    return String.join("\n", lines) + "\n";
  }
}
