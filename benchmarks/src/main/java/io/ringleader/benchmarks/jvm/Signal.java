package io.ringleader.benchmarks.jvm;

/** The signals that a benchmark sends, with their numbers on Linux. */
public enum Signal {
  KILL(9),
  TERM(15),
  CONT(18),
  STOP(19);

  final int number;

  Signal(int number) {
    this.number = number;
  }
}
