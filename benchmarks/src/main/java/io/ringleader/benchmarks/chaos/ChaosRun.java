package io.ringleader.benchmarks.chaos;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.ringleader.benchmarks.chaos.Episode.Applied;
import io.ringleader.benchmarks.chaos.Schedule.Step;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Applies and heals faults, and notes when. */
final class ChaosRun {
  private final Namespaces namespaces;
  private final Members members;
  private final Duration failureTimeout;
  private final PrintWriter progress;
  private final List<Episode> episodes = new ArrayList<>();

  ChaosRun(Namespaces namespaces, Members members, Duration failureTimeout, PrintWriter progress) {
    this.namespaces = namespaces;
    this.members = members;
    this.failureTimeout = failureTimeout;
    this.progress = progress;
  }

  /** Starts the members, then starts episodes until the duration has passed. */
  History run(Schedule schedule, Duration duration) throws IOException, InterruptedException {
    play(List.of());
    long startNanos = System.nanoTime();
    do {
      play(schedule.nextEpisode());
    } while (System.nanoTime() - startNanos < duration.toNanos());
    return history();
  }

  private void play(List<Step> steps) throws IOException, InterruptedException {
    LocalTime logTime = LocalTime.now(ZoneId.systemDefault());
    long startNanos = System.nanoTime();
    List<Applied> faults = new ArrayList<>();
    for (Step step : steps) {
      Fault fault = step.against(members.leader());
      switch (fault.kind()) {
        case KILL -> members.kill(fault.victims());
        case FREEZE -> members.freeze(fault.victims());
        default -> namespaces.apply(fault.rules());
      }
      faults.add(new Applied(fault, System.nanoTime()));
      hold(step.holdTimeouts());
    }
    long packets = namespaces.packetsHit();
    long healingNanos = System.nanoTime();
    namespaces.heal();
    members.revive();
    long healedNanos = System.nanoTime();
    hold(Checker.AGREEMENT_TIMEOUTS);
    if (history().agreement(Members.NAMES, System.nanoTime()).isEmpty()) {
      members.logStatus();
    }
    hold(Checker.STEADY_TIMEOUTS - Checker.AGREEMENT_TIMEOUTS);
    Episode episode =
        new Episode(faults, startNanos, healingNanos, healedNanos, System.nanoTime(), packets);
    episodes.add(episode);
    print(logTime, episode);
  }

  private void hold(double timeouts) throws IOException, InterruptedException {
    long untilNanos = System.nanoTime() + (long) (timeouts * failureTimeout.toNanos());
    while (System.nanoTime() < untilNanos) {
      NANOSECONDS.sleep(untilNanos - System.nanoTime());
    }
    members.checkAlive();
  }

  private void print(LocalTime logTime, Episode episode) {
    History history = history();
    Optional<Long> recoveryNanos = history.recoveryNanos(episode);
    progress.printf(
        "%tT.%<tL %7.1f s  %-30s for %4.1f s; %s%n",
        logTime,
        history.seconds(episode.startNanos()),
        episode,
        (episode.healedNanos() - episode.startNanos()) / 1e9,
        recoveryNanos
            .map(it -> "all name %s %d ms later".formatted(members.leader(), it / 1_000_000))
            .orElse("no agreed leader"));
  }

  private History history() {
    return new History(List.copyOf(episodes), members.tenures(), members.opinions());
  }
}
