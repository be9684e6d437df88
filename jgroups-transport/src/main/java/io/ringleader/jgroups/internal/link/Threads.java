package io.ringleader.jgroups.internal.link;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;

/** Makes every thread of one transport, JGroups' too, so that closing can wait for them all. */
public final class Threads {
  private static final long PATIENCE_NANOS = SECONDS.toNanos(5);

  private final String prefix;
  private final List<Thread> made = new ArrayList<>();

  public Threads(int port) {
    prefix = "ringleader-" + port + "-";
  }

  public synchronized Thread create(String role, Runnable task) {
    for (int i = made.size() - 1; i >= 0; i--) {
      if (made.get(i).getState() == Thread.State.TERMINATED) {
        made.remove(i);
      }
    }
    Thread thread = new Thread(task, prefix + role);
    thread.setDaemon(true);
    made.add(thread);
    return thread;
  }

  ThreadFactory factory(String role) {
    return task -> create(role, task);
  }

  /** Waits for all threads to end. One in a name lookup or a database call may outlast this. */
  public void awaitAll() {
    long deadlineNanos = System.nanoTime() + PATIENCE_NANOS;
    for (List<Thread> alive = alive();
        !alive.isEmpty() && System.nanoTime() - deadlineNanos < 0;
        alive = alive()) {
      Uninterruptibles.joinUninterruptibly(
          alive.get(0), deadlineNanos - System.nanoTime(), NANOSECONDS);
    }
  }

  private synchronized List<Thread> alive() {
    List<Thread> alive = new ArrayList<>();
    for (Thread thread : made) {
      if (thread.isAlive()) {
        alive.add(thread);
      }
    }
    return alive;
  }
}
