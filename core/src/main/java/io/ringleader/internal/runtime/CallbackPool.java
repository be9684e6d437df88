package io.ringleader.internal.runtime;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * One thread while jobs are quick, and more while jobs block. A cached pool would answer a burst of
 * a thousand quick callbacks with hundreds of threads.
 */
final class CallbackPool {
  static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(4);

  private record Job(Runnable work, long queuedAt) implements Runnable {
    @Override
    public void run() {
      work.run();
    }
  }

  private final ThreadPoolExecutor executor;
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private long lastGrownAt = System.nanoTime();
  private long completedWhenGrown = -1;
  private int growth = 1;

  @SuppressWarnings("ErroneousThreadPoolConstructorChecker") // supervise() moves the core size.
  CallbackPool(String threadName) {
    executor =
        new ThreadPoolExecutor(
            1,
            Integer.MAX_VALUE,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            worker -> newThread(threadName, worker),
            (late, closedPool) -> newThread(threadName, late).start());
  }

  void start() {
    executor.prestartCoreThread();
  }

  void execute(Runnable work) {
    executor.execute(new Job(work, System.nanoTime()));
  }

  /** Returns a thread that {@link #awaitTermination} waits for once it has been started. */
  Thread newThread(String name, Runnable work) {
    threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    threads.add(thread);
    return thread;
  }

  /** Adds threads if a job has waited too long, and returns how soon to look again. */
  long supervise() {
    Job oldest = (Job) executor.getQueue().peek();
    if (oldest == null) {
      if (executor.getCorePoolSize() > 1) {
        executor.setCorePoolSize(1);
      }
      growth = 1;
      return Long.MAX_VALUE;
    }
    long now = System.nanoTime();
    if (now - oldest.queuedAt() >= PATIENCE_NANOS && now - lastGrownAt >= PATIENCE_NANOS) {
      long completed = executor.getCompletedTaskCount();
      growth = completed == completedWhenGrown ? Math.min(2 * growth, 64) : 1;
      completedWhenGrown = completed;
      lastGrownAt = now;
      try {
        executor.setCorePoolSize(
            executor.getPoolSize() + Math.min(growth, executor.getQueue().size()));
      } catch (OutOfMemoryError noThread) {
        // The jobs wait for a thread to come free, and heartbeats must go on meanwhile.
        growth = 1;
      }
      // With no thread owed, execute() never starts one, and so cannot fail for want of it.
      executor.setCorePoolSize(Math.max(1, executor.getPoolSize()));
    }
    return PATIENCE_NANOS;
  }

  /** Sees every waiting job started, and lets the threads end after them. */
  void shutdown() {
    for (long wait = supervise(); wait != Long.MAX_VALUE; wait = supervise()) {
      LockSupport.parkNanos(wait / 8);
    }
    executor.shutdown();
  }

  void awaitTermination(long deadlineNanos) {
    for (Thread thread : threads) {
      if (thread != Thread.currentThread()) {
        Uninterruptibles.joinUninterruptibly(
            thread, deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
      }
    }
  }
}
