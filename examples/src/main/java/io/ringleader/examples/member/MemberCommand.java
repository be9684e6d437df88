package io.ringleader.examples.member;

import static java.nio.charset.Charset.defaultCharset;

import io.ringleader.Cluster;
import io.ringleader.Election;
import io.ringleader.LeaderChange;
import io.ringleader.LeaderListener;
import io.ringleader.Leadership;
import io.ringleader.RevocationReason;
import io.ringleader.examples.cli.MemberOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs one member with a job that only the leader does. */
@Command(
    name = "member",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = {
      "Runs one member with a leader-only job, and prints each change of leader.",
      "Start it in several terminals: with no options, the members find each other.",
      "Commands on standard input: " + Prompt.COMMANDS + "."
    })
public final class MemberCommand implements Callable<Integer> {
  private static final Duration JOB_INTERVAL = Duration.ofSeconds(5);

  @Mixin private MemberOptions options;

  @Option(
      names = "--election",
      paramLabel = "NAME",
      description = "The election to take part in. Default: ${DEFAULT-VALUE}.")
  private String electionName = "scheduler";

  @Option(names = "--observer", description = "Does not campaign until told to.")
  private boolean observer;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Cluster cluster = options.join()) {
      Election election = cluster.election(electionName);
      Output.say(cluster.self().name() + " has started. Commands: " + Prompt.COMMANDS);
      election.addListener(new Announcer());
      election.whileLeader(MemberCommand::runJob);
      if (!observer) {
        election.campaign();
      }
      var input = new BufferedReader(new InputStreamReader(System.in, defaultCharset()));
      if (!new Prompt(cluster, election).obeyUntilQuit(input)) {
        // Under nohup or in a container there is no input, and the member must carry on.
        Thread.currentThread().join();
      }
    }
    return 0;
  }

  private static void runJob(Leadership leadership) throws InterruptedException {
    try {
      for (long run = 1; leadership.isValid(); run++) {
        Output.say("job: run " + run + " of term " + leadership.term());
        Thread.sleep(JOB_INTERVAL.toMillis());
      }
    } finally {
      Output.say("job: stopped");
    }
  }

  private static final class Announcer implements LeaderListener {
    @Override
    public void onLeaderChanged(LeaderChange change) {
      Output.say("leader: " + change.current().map(Object::toString).orElse("nobody"));
    }

    @Override
    public void onElected(Leadership leadership) {
      Output.say("elected for term " + leadership.term());
    }

    @Override
    public void onRevoked(Leadership leadership, RevocationReason reason) {
      Output.say("term " + leadership.term() + " is over: " + reason);
    }
  }
}
