package io.ringleader.benchmarks.paper;

import io.ringleader.Guarantee;
import io.ringleader.testkit.internal.Experiment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What the members send while the leader lives, per failure timeout. */
final class IdleStudy implements Study {
  /** Long enough to take in the rarest traffic: distant members' checks in the largest ring. */
  private static final int TIMEOUTS = 160;

  /** While the leader lives, exclusive sends exactly what fenced does. */
  private static final List<Guarantee.Kind> GUARANTEES =
      List.of(Guarantee.Kind.AVAILABLE, Guarantee.Kind.FENCED);

  private record Row(Guarantee.Kind guarantee, int n, Load load) {}

  private final List<Row> rows = new ArrayList<>();

  @Override
  public String title() {
    return "Idle traffic";
  }

  @Override
  public void measure(int n) {
    for (Guarantee.Kind kind : GUARANTEES) {
      Load load = new Load(n);
      new Experiment(n)
          .guarantee(Ringleader.guarantee(kind))
          .failureTimeoutInDelays(Ringleader.TIMEOUT_IN_DELAYS)
          .idle(TIMEOUTS, load::add);
      rows.add(new Row(kind, n, load));
    }
  }

  @Override
  public void write(Path directory) throws IOException {
    new Table<Row>()
        .column("guarantee", row -> row.guarantee().name().toLowerCase(Locale.ROOT))
        .column("n", Row::n)
        .column("mean_sent_per_timeout", row -> perTimeout((double) row.load().total() / row.n()))
        .column("busiest_sent_per_timeout", row -> perTimeout((double) row.load().busiestSent()))
        .column(
            "busiest_received_per_timeout",
            row -> perTimeout((double) row.load().busiestReceived()))
        .write(rows, directory.resolve("idle.csv"));
  }

  private static String perTimeout(double messages) {
    return String.format(Locale.ROOT, "%.1f", messages / TIMEOUTS);
  }
}
