package io.ringleader.spring;

import io.ringleader.Leadership;

/** Gives a {@link LeaderOnly} method its leadership, as scheduled methods take no arguments. */
public final class CurrentLeadership {
  private CurrentLeadership() {}

  /**
   * Returns the leadership under which this thread's {@link LeaderOnly} call began, even if it has
   * ended since. Its {@link Leadership#term()} is the fencing token. A hand-over waits for the
   * call, so the call must not wait for a hand-over.
   *
   * @throws IllegalStateException if this thread is in no such call
   */
  public static Leadership get() {
    LeaderCall call = LeaderCall.current();
    if (call == null) {
      throw new IllegalStateException(
          "this thread is not in a @LeaderOnly call; call the method through its Spring bean, and"
              + " pass the Leadership on to any other thread");
    }
    return call.leadership();
  }
}
