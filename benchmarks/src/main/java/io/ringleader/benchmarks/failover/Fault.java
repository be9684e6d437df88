package io.ringleader.benchmarks.failover;

import java.util.Locale;

/** What a trial does to the leader. */
enum Fault {
  KILL("Crash (SIGKILL)"),
  STOP("Freeze (SIGSTOP)"),
  TERM("Graceful stop (SIGTERM)"),
  /** Nothing: the trial measures an idle cluster. */
  NONE("Idle");

  final String title;

  Fault(String title) {
    this.title = title;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
