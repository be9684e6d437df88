package io.ringleader.benchmarks.paper;

import static com.google.common.base.Verify.verify;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Every algorithm in every case: the paper's figures IV and V. */
final class ElectionStudy implements Study {
  private record Row(Algorithm algorithm, Case scenario, int n, Outcome outcome) {}

  private final List<Row> rows = new ArrayList<>();

  @Override
  public void measure(int n, Runnable progress) {
    for (Algorithm algorithm : Algorithm.values()) {
      for (Case scenario : Case.values()) {
        Row row = new Row(algorithm, scenario, n, algorithm.elect(scenario, n));
        verify(row.outcome().informed() == n - 1, "Not everyone knows the leader: %s", row);
        rows.add(row);
      }
      progress.run();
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
  }
}
