package io.ringleader.internal.protocol;

import io.ringleader.RevocationReason;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The deadline of one leadership. The only state that application threads share with the protocol.
 */
public final class Lease {
  private static final long ENDED = Long.MIN_VALUE;

  private final AtomicLong deadlineNanos;
  private volatile RevocationReason reason = RevocationReason.EXPIRED;

  Lease(long deadlineNanos) {
    this.deadlineNanos = new AtomicLong(deadlineNanos);
  }

  /** Whoever first finds the deadline passed latches that, so a late renewal revives nothing. */
  public boolean isValidAt(long now) {
    while (true) {
      long deadline = deadlineNanos.get();
      if (now < deadline) {
        return true;
      }
      if (deadline == ENDED || deadlineNanos.compareAndSet(deadline, ENDED)) {
        return false;
      }
    }
  }

  public long remainingNanosAt(long now) {
    return isValidAt(now) ? Math.max(now, deadlineNanos.get()) - now : 0;
  }

  /** Ends the lease, and returns whether it was valid until now. */
  public synchronized boolean end(long now, RevocationReason why) {
    if (!isValidAt(now)) {
      return false;
    }
    reason = why;
    deadlineNanos.set(ENDED);
    return true;
  }

  /** Returns why the lease ended, once it has. */
  public RevocationReason reason() {
    return reason;
  }

  void extend(long now, long newDeadlineNanos) {
    long deadline = deadlineNanos.get();
    if (now < deadline && deadline < newDeadlineNanos) {
      // Only an ending can come between, and it must win.
      deadlineNanos.compareAndSet(deadline, newDeadlineNanos);
    }
  }
}
