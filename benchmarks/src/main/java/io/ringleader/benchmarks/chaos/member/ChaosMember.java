package io.ringleader.benchmarks.chaos.member;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.ringleader.Cluster;
import io.ringleader.Election;
import io.ringleader.Guarantee;
import io.ringleader.jgroups.JGroupsCluster;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A member of a chaos run. It prints one line once it campaigns, logs its status for each line of
 * input, and exits when the input ends.
 */
public final class ChaosMember {
  private static final Logger log = LoggerFactory.getLogger(ChaosMember.class);
  private static final long LEADING_PAUSE_NANOS = MILLISECONDS.toNanos(1);
  private static final long FOLLOWING_PAUSE_NANOS = MILLISECONDS.toNanos(50);

  private ChaosMember() {}

  /** Takes the name, guarantee, voters, failure timeout, own address and all addresses. */
  public static void main(String[] args) throws IOException {
    String name = args[0];
    Journal journal = Journal.open(Path.of("."), name);
    Cluster cluster =
        JGroupsCluster.builder("chaos", Guarantee.of(Guarantee.Kind.valueOf(args[1]), args[2]))
            .memberName(name)
            .stateDirectory(Path.of(name + ".state"))
            .failureTimeout(Duration.parse(args[3]))
            .bind(args[4])
            .seeds(args[5])
            .allowPlaintext()
            .start();
    Election election = cluster.election("chaos");
    Recorder recorder =
        new Recorder(journal, System::nanoTime, election::leadership, election::leader);
    Thread asker = new Thread(() -> keepAsking(recorder), "recorder");
    asker.setUncaughtExceptionHandler(
        (thread, e) -> {
          log.error("Cannot record", e);
          Runtime.getRuntime().halt(1);
        });
    asker.start();
    election.addListener(change -> LockSupport.unpark(asker));
    election.campaign();
    System.out.println("campaigning");

    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    while (input.readLine() != null) {
      log.info("{}", cluster.status());
    }
    Runtime.getRuntime().halt(0);
  }

  private static void keepAsking(Recorder recorder) {
    while (true) {
      LockSupport.parkNanos(recorder.ask() ? LEADING_PAUSE_NANOS : FOLLOWING_PAUSE_NANOS);
    }
  }
}
