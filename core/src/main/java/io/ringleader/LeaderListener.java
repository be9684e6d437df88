package io.ringleader;

/**
 * Is told who leads an election.
 *
 * <p>One election's callbacks run one at a time and in order, on a thread that may block without
 * delaying heartbeats or other elections. {@code onElected} and {@code onRevoked} alternate
 * strictly. A callback reports the past: ask {@link Leadership#isValid()} before acting.
 */
@FunctionalInterface
public interface LeaderListener {
  /** Called on every member when the leader or its term changes, or the leader is lost. */
  void onLeaderChanged(LeaderChange change);

  /** Called on the winner. If this throws, the member resigns and backs off. */
  default void onElected(Leadership leadership) {}

  /** Called when that leadership has ended. A hand-over waits for this to return. */
  default void onRevoked(Leadership leadership, RevocationReason reason) {}
}
