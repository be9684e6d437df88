package io.ringleader.benchmarks.failover;

import java.util.Comparator;

/**
 * What a group of trials has in common.
 *
 * @param timeoutMillis the failure timeout, or 0 for the system's default
 */
record Cell(Subject subject, Fault fault, int members, long timeoutMillis)
    implements Comparable<Cell> {
  static final int USUAL_MEMBERS = 3;
  static final long USUAL_TIMEOUT_MILLIS = 1_000;

  private static final Comparator<Cell> ORDER =
      Comparator.comparing(Cell::fault)
          .thenComparing(Cell::subject)
          .thenComparingInt(Cell::members)
          .thenComparing(Cell::timeoutMillis, Comparator.reverseOrder());

  Cell {
    timeoutMillis = subject.takesTimeout() ? timeoutMillis : 0;
  }

  static Cell usual(Subject subject, Fault fault) {
    return new Cell(subject, fault, USUAL_MEMBERS, USUAL_TIMEOUT_MILLIS);
  }

  /** The system, and whatever is unusual about its cluster. */
  String label() {
    boolean usualTimeout = timeoutMillis == 0 || timeoutMillis == USUAL_TIMEOUT_MILLIS;
    return subject
        + (members == USUAL_MEMBERS ? "" : ", " + members + " members")
        + (usualTimeout ? "" : ", " + timeoutMillis + " ms timeout");
  }

  @Override
  public int compareTo(Cell other) {
    return ORDER.compare(this, other);
  }
}
