package io.ringleader.benchmarks.paper;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** Announcing by gossip and by direct broadcast, with and without loss. */
final class GossipStudy implements Study {
  private static final List<Integer> LOSS_PERCENTS = List.of(0, 10, 30);

  /** Odd, so that each median is a count from one of the runs. */
  private static final int SEEDS = 9;

  private enum Method {
    GOSSIP,
    BROADCAST,
    ACKNOWLEDGED_BROADCAST;

    String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    Outcome announce(int n, double loss, long seed) {
      return switch (this) {
        case GOSSIP -> Ringleader.announce(n, loss, seed);
        case BROADCAST -> Broadcast.once(n - 1, loss, seed);
        case ACKNOWLEDGED_BROADCAST -> Broadcast.untilAcknowledged(n - 1, loss, seed);
      };
    }
  }

  private record Row(Method method, int lossPercent, int n, List<Outcome> runs) {
    long median(ToLongFunction<Outcome> count) {
      return (long) Quantiles.median().compute(runs.stream().mapToLong(count).toArray());
    }

    long slowest() {
      return runs.stream().mapToLong(Outcome::announceDelays).max().orElseThrow();
    }

    long completeRuns() {
      return runs.stream().filter(run -> run.informed() == n - 1).count();
    }

    /** There is no time until all know if some never do. */
    boolean isComplete() {
      return completeRuns() == runs.size();
    }
  }

  private final List<Row> rows = new ArrayList<>();

  @Override
  public String title() {
    return "Gossip and broadcast";
  }

  @Override
  public void measure(int n) {
    for (Method method : Method.values()) {
      for (int percent : LOSS_PERCENTS) {
        List<Outcome> runs =
            LongStream.rangeClosed(1, SEEDS)
                .mapToObj(seed -> method.announce(n, percent / 100.0, seed))
                .toList();
        rows.add(new Row(method, percent, n, runs));
      }
    }
  }

  @Override
  public void write(Path directory) throws IOException {
    new Table<Row>()
        .column("method", row -> row.method().label())
        .column("loss_percent", Row::lossPercent)
        .column("n", Row::n)
        .column("runs", row -> row.runs().size())
        .column("runs_reaching_all", Row::completeRuns)
        .column("informed", row -> row.median(Outcome::informed))
        .column("messages", row -> row.median(Outcome::announceMessages))
        .column("busiest_sent", row -> row.median(Outcome::busiestSent))
        .column("busiest_received", row -> row.median(Outcome::busiestReceived))
        .column("delays", row -> row.isComplete() ? row.median(Outcome::announceDelays) : "")
        .column("slowest_delays", row -> row.isComplete() ? row.slowest() : "")
        .write(rows, directory.resolve("gossip.csv"));

    Chart messages = new Chart("Messages to announce a leader", "messages");
    Chart load = new Chart("Messages sent by the busiest member", "messages");
    Chart delays = new Chart("Time until all know the leader", "message delays");
    for (Row row : rows) {
      String panel = row.lossPercent() + "% loss";
      String line = row.method().label();
      messages.add(panel, line, row.n(), row.median(Outcome::announceMessages));
      load.add(panel, line, row.n(), row.median(Outcome::busiestSent));
      delays.add(
          panel, line, row.n(), row.isComplete() ? row.median(Outcome::announceDelays) : null);
    }
    messages.write(directory.resolve("gossip-messages.png"));
    load.write(directory.resolve("gossip-load.png"));
    delays.write(directory.resolve("gossip-delays.png"));
  }
}
