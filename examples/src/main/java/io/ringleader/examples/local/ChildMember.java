package io.ringleader.examples.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringleader.Cluster;
import io.ringleader.Election;
import io.ringleader.Leader;
import io.ringleader.LeaderChange;
import io.ringleader.LeaderListener;
import io.ringleader.Leadership;
import io.ringleader.RevocationReason;
import io.ringleader.examples.cli.Commands;
import io.ringleader.examples.cli.MemberOptions;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The program in each JVM of a {@link LocalCluster}. It reports {@link Event}s, and leaves when its
 * standard input closes, so it cannot outlive its parent.
 */
public class ChildMember implements Callable<Integer> {
  static final String CAMPAIGN = "campaign";

  @Mixin private MemberOptions options;

  @Option(names = "--observer")
  private boolean observer;

  public static void main(String[] args) {
    new ChildMember().run(args);
  }

  /** Runs this member, then ends the JVM. */
  protected final void run(String[] args) {
    System.exit(Commands.create(this).execute(args));
  }

  /** Lets a subclass add its work before the member campaigns. */
  protected void prepare(Election election) throws Exception {}

  /** Lets a subclass take commands of its own. */
  protected void obey(String command) {
    throw new IllegalArgumentException("unknown command: " + command);
  }

  @Override
  public final Integer call() throws Exception {
    try (Cluster cluster = options.join()) {
      Election election = cluster.election("scheduler");
      election.addListener(new Reporter());
      prepare(election);
      if (!observer) {
        election.campaign();
      }
      var parent = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String command = parent.readLine(); command != null; command = parent.readLine()) {
        switch (command) {
          case CAMPAIGN -> election.campaign();
          case Event.RING ->
              Event.report(
                  Event.RING, 0, String.join(" ", cluster.status().elections().get(0).ring()));
          default -> obey(command);
        }
      }
    }
    return 0;
  }

  private static final class Reporter implements LeaderListener {
    @Override
    public void onLeaderChanged(LeaderChange change) {
      Leader leader = change.current().orElse(null);
      if (leader == null) {
        Event.report(Event.LEADER, 0, "");
      } else {
        Event.report(Event.LEADER, leader.term(), leader.member().name());
      }
    }

    @Override
    public void onElected(Leadership leadership) {
      Event.report(Event.ELECTED, leadership.term(), "");
    }

    @Override
    public void onRevoked(Leadership leadership, RevocationReason reason) {
      Event.report(Event.REVOKED, leadership.term(), reason.name());
    }
  }
}
