package io.ringleader;

/** A listener's or task's place in an election. */
public interface Registration extends AutoCloseable {
  /** Ends the registration without waiting for a call in progress. Idempotent. */
  @Override
  void close();
}
