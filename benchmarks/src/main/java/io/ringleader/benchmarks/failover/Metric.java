package io.ringleader.benchmarks.failover;

import java.util.Locale;

/** What a trial can measure. For each, less is better. */
enum Metric {
  /** From the signal to the successor's callback. */
  FAILOVER_MS,
  /** From the signal until every survivor has been told of that successor. */
  ALL_KNOW_MS,
  /** How often the old leader was asked whether it leads, once its successor had been told. */
  ANSWERS,
  /** How many of those answers were yes. */
  STALE_ANSWERS,
  /** From launching the JVMs until any member is told that it leads. */
  FIRST_LEADER_MS,
  /** From launching the JVMs until all members name the same leader. */
  STARTUP_MS,
  /** From launching the JVMs until the cluster is quiet. */
  SETTLED_MS,
  /** The resident memory of the largest member. */
  MEMORY_MIB,
  /** The most threads in any member. */
  THREADS,
  /** The share of one core that the busiest member of an idle cluster uses. */
  IDLE_CPU_PERCENT;

  String column() {
    return name().toLowerCase(Locale.ROOT);
  }
}
