package io.ringleader.micrometer;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.ringleader.Cluster;
import io.ringleader.ClusterStatus;
import java.util.function.ToDoubleFunction;

/**
 * Meters for what one member knows of its cluster: members, voters, problems and messages. They
 * have the tag {@code cluster}. Each election's meters come from {@link ElectionMetrics}.
 */
public final class ClusterMetrics implements MeterBinder {
  private final Cluster cluster;
  private final Tags tags;

  /** Creates a binder for this member. */
  public ClusterMetrics(Cluster cluster) {
    this.cluster = requireNonNull(cluster, "cluster");
    this.tags = Tags.of("cluster", cluster.status().clusterName());
  }

  /** Registers the meters, which read {@link Cluster#status()} when they are published. */
  @Override
  public void bindTo(MeterRegistry registry) {
    gauge(registry, "members", "Live members, this one included", s -> s.members().size());
    gauge(registry, "voters", "Voters in the guarantee", s -> s.guarantee().voters().size());
    gauge(
        registry,
        "voters.reachable",
        "Voters that this member can reach",
        s -> s.reachableVoters().size());
    gauge(registry, "problems", "Problems that need an operator", s -> s.problems().size());
    counter(registry, "messages.sent", "Protocol messages sent", ClusterStatus::messagesSent);
    counter(
        registry,
        "messages.suppressed",
        "Duplicate ELECTION messages suppressed",
        ClusterStatus::messagesSuppressed);
    counter(
        registry,
        "messages.dropped",
        "Frames and messages dropped as malformed, too new or over a limit",
        ClusterStatus::messagesDropped);
    counter(registry, "frames.sent", "Frames that carried the messages", ClusterStatus::framesSent);
  }

  private void gauge(
      MeterRegistry registry, String name, String help, ToDoubleFunction<ClusterStatus> value) {
    Gauge.builder("ringleader." + name, cluster, member -> value.applyAsDouble(member.status()))
        .description(help)
        .tags(tags)
        .register(registry);
  }

  private void counter(
      MeterRegistry registry, String name, String help, ToDoubleFunction<ClusterStatus> value) {
    FunctionCounter.builder(
            "ringleader." + name, cluster, member -> value.applyAsDouble(member.status()))
        .description(help)
        .tags(tags)
        .register(registry);
  }
}
