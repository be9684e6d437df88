package io.ringleader.testkit.scenario;

import io.ringleader.LeaderTask;
import io.ringleader.Leadership;
import io.ringleader.testkit.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;

/** A task that waits to be interrupted, and then takes a while to stop. */
final class Job implements LeaderTask {
  final List<Long> termsStarted = new CopyOnWriteArrayList<>();
  private final Simulation simulation;
  private final Duration timeToStop;
  private volatile String state = "idle";

  Job(Stage stage) {
    this(stage, Duration.ZERO);
  }

  Job(Stage stage, Duration timeToStop) {
    this.simulation = stage.simulation;
    this.timeToStop = timeToStop;
  }

  /** Returns "idle", "running", "stopping" or "stopped". */
  String state() {
    return state;
  }

  @Override
  public void run(Leadership leadership) throws InterruptedException {
    termsStarted.add(leadership.term());
    state = "running";
    try {
      new CountDownLatch(1).await();
    } finally {
      state = "stopping";
      simulation.sleep(timeToStop);
      state = "stopped";
    }
  }
}
