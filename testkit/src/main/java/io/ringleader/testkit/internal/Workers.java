package io.ringleader.testkit.internal;

/** Runs the application's callbacks and tasks for a simulated member. */
public interface Workers {
  /** Runs a job of callbacks, which is due now. */
  void execute(Incarnation member, Runnable job);

  /** As {@link io.ringleader.internal.runtime.Host#startTask}. */
  Runnable startTask(Incarnation member, String threadName, Runnable body, Runnable onExit);
}
