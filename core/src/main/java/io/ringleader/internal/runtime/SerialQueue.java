package io.ringleader.internal.runtime;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Runs jobs one at a time, in order, on a thread that it borrows while it has any. */
final class SerialQueue implements Runnable {
  private final Host host;
  private final Deque<Runnable> jobs = new ArrayDeque<>(4);
  private boolean running;

  SerialQueue(Host host) {
    this.host = host;
  }

  /** The job must not throw. */
  void add(Runnable job) {
    synchronized (this) {
      jobs.addLast(job);
      if (running) {
        return;
      }
      running = true;
    }
    host.execute(this);
  }

  synchronized int size() {
    return jobs.size();
  }

  /** Drops the newest waiting job if it is of this type. */
  synchronized void dropLast(Class<? extends Runnable> type) {
    if (type.isInstance(jobs.peekLast())) {
      jobs.removeLast();
    }
  }

  @Override
  public void run() {
    for (Runnable job = next(); job != null; job = next()) {
      job.run();
    }
  }

  private synchronized @Nullable Runnable next() {
    running = !jobs.isEmpty();
    return jobs.pollFirst();
  }
}
