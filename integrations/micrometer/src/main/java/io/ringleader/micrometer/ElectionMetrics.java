package io.ringleader.micrometer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.ringleader.Cluster;
import io.ringleader.Election;
import io.ringleader.Registration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Meters for one election as this member sees it: whether it leads, the term, changes of leader and
 * time without one. They have the tags {@code cluster} and {@code election}.
 */
public final class ElectionMetrics implements MeterBinder, AutoCloseable {
  private record Binding(Registration listener, List<Meter> meters) {}

  private final Election election;
  private final Tags tags;
  private final Map<MeterRegistry, Binding> bindings = new HashMap<>();

  /** Creates a binder for the election of this name. That does not make the member campaign. */
  public ElectionMetrics(Cluster cluster, String electionName) {
    this.election = cluster.election(electionName);
    this.tags = Tags.of("cluster", cluster.status().clusterName(), "election", election.name());
  }

  /** Registers the meters and starts counting. A second call with one registry does nothing. */
  @Override
  public synchronized void bindTo(MeterRegistry registry) {
    bindings.computeIfAbsent(registry, this::bind);
  }

  /** Stops counting and removes the meters, as is due when an election is dropped. */
  @Override
  public synchronized void close() {
    bindings.forEach(
        (registry, binding) -> {
          binding.listener().close();
          binding.meters().forEach(registry::remove);
        });
    bindings.clear();
  }

  private Binding bind(MeterRegistry registry) {
    Counter changes =
        Counter.builder("ringleader.leader.changes")
            .description("Leaders that this member has learned of, one for each term")
            .tags(tags)
            .register(registry);
    Timer durations =
        Timer.builder("ringleader.election.duration")
            .description("Time from losing a leader until learning of the next")
            .tags(tags)
            .register(registry);
    // Micrometer holds this weakly. As a listener, it lives as long as the election.
    Vacancies vacancies = new Vacancies(registry.config().clock(), changes, durations);
    List<Meter> meters =
        List.of(
            changes,
            durations,
            Gauge.builder("ringleader.leading", election, own -> own.isLeader() ? 1 : 0)
                .description("1 while this member leads, otherwise 0")
                .tags(tags)
                .register(registry),
            Gauge.builder("ringleader.term", vacancies, Vacancies::lastTerm)
                .description("The term of the last leader that this member has learned of")
                .tags(tags)
                .register(registry),
            TimeGauge.builder(
                    "ringleader.leaderless.current",
                    vacancies,
                    NANOSECONDS,
                    Vacancies::currentNanos)
                .description("How long this member has now been without a leader")
                .tags(tags)
                .register(registry),
            FunctionCounter.builder(
                    "ringleader.leaderless.time", vacancies, all -> all.totalNanos() / 1e9)
                .description("All the time that this member has been without a leader")
                .baseUnit("seconds")
                .tags(tags)
                .register(registry));
    return new Binding(election.addListener(vacancies), meters);
  }
}
