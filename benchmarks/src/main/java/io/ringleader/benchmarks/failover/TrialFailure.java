package io.ringleader.benchmarks.failover;

/** A cluster did not do what a trial waited for. */
final class TrialFailure extends Exception {
  private static final long serialVersionUID = 1;

  TrialFailure(String message) {
    super(message);
  }
}
