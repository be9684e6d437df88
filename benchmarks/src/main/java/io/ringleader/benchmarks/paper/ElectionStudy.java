package io.ringleader.benchmarks.paper;

import static com.google.common.base.Verify.verify;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Every algorithm in every case: the paper's figures IV and V. */
final class ElectionStudy implements Study {
  private record Row(Algorithm algorithm, Case scenario, int n, Outcome outcome) {}

  private final List<Row> rows = new ArrayList<>();

  @Override
  public String title() {
    return "Elections";
  }

  @Override
  public void measure(int n) {
    for (Algorithm algorithm : Algorithm.values()) {
      for (Case scenario : Case.values()) {
        Row row = new Row(algorithm, scenario, n, algorithm.elect(scenario, n));
        verify(row.outcome().informed() == n - 1, "Not everyone knows the leader: %s", row);
        rows.add(row);
      }
    }
  }

  @Override
  public void write(Path directory) throws IOException {
    new Table<Row>()
        .column("algorithm", row -> row.algorithm().label())
        .column("case", row -> row.scenario().label())
        .column("n", Row::n)
        .column("detectors", row -> row.outcome().detectors())
        .column("messages", row -> row.outcome().messages())
        .column("delays", row -> row.outcome().delays())
        .column("announce_messages", row -> row.outcome().announceMessages())
        .column("announce_delays", row -> row.outcome().announceDelays())
        .column("probes", row -> row.outcome().probes())
        .column("votes", row -> row.outcome().votes())
        .column("busiest_sent", row -> row.outcome().busiestSent())
        .column("busiest_received", row -> row.outcome().busiestReceived())
        .write(rows, directory.resolve("paper.csv"));
    chart("Messages to elect a leader", "messages", Outcome::messages)
        .write(directory.resolve("messages.png"));
    chart("Time to elect a leader", "message delays", Outcome::delays)
        .write(directory.resolve("delays.png"));
    chart("Messages to elect a leader and tell everyone", "messages", Outcome::totalMessages)
        .write(directory.resolve("total-messages.png"));
    chart("Time to elect a leader and tell everyone", "message delays", Outcome::totalDelays)
        .write(directory.resolve("total-delays.png"));
  }

  private Chart chart(String title, String quantity, Function<Outcome, Number> count) {
    Chart chart = new Chart(title, quantity);
    for (Row row : rows) {
      if (row.algorithm().isCharted()) {
        String panel = row.scenario().label() + ": " + row.scenario().meaning();
        chart.add(panel, row.algorithm().label(), row.n(), count.apply(row.outcome()));
      }
    }
    return chart;
  }
}
