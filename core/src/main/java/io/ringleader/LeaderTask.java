package io.ringleader;

/** Work that only the leader does. See {@link Election#whileLeader}. */
@FunctionalInterface
public interface LeaderTask {
  /**
   * Runs on a thread of its own, which is interrupted when the term ends. Returning leaves the
   * member leading; throwing makes it resign and back off.
   */
  void run(Leadership leadership) throws Exception;
}
