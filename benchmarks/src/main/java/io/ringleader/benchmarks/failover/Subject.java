package io.ringleader.benchmarks.failover;

import java.util.Locale;

/** A system under test. */
enum Subject {
  FLOOR("floor"),
  JGROUPS("jgroups"),
  JGROUPS_PLAIN("jgroups"),
  JGROUPS_RAFT("jgroups-raft"),
  CURATOR("curator"),
  RATIS("ratis"),
  AVAILABLE("ringleader"),
  FENCED("ringleader"),
  EXCLUSIVE("ringleader");

  /** The directory of its jars under {@code lib}. */
  final String classPath;

  Subject(String classPath) {
    this.classPath = classPath;
  }

  boolean isRingleader() {
    return classPath.equals("ringleader");
  }

  /** Whether the benchmark sets its failure timeout. The rest have none, or keep their default. */
  boolean takesTimeout() {
    return this != FLOOR && this != JGROUPS_PLAIN && this != RATIS;
  }

  /** A socket alone never notices a freeze, and plain JGroups takes over 40 s. */
  boolean canBeTimedUnder(Fault fault) {
    return fault != Fault.STOP || (this != FLOOR && this != JGROUPS_PLAIN);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
