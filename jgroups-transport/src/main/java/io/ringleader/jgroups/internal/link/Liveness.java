package io.ringleader.jgroups.internal.link;

/**
 * Notices a connection that takes frames and returns nothing. After a partition TCP may back off
 * for minutes, while a new connection works at once.
 */
final class Liveness {
  private final long silenceNanos;
  private volatile boolean sentSinceHeard;
  private boolean waiting;
  private boolean pinged;
  private long sinceNanos;

  Liveness(long silenceNanos) {
    this.silenceNanos = silenceNanos;
  }

  /** Any thread may call this; the other methods belong to the event loop. */
  void sent() {
    sentSinceHeard = true;
  }

  void heard() {
    sentSinceHeard = false;
    waiting = false;
    pinged = false;
  }

  /** Returns whether to send a ping now. */
  boolean startPing(long nowNanos) {
    if (!waiting) {
      waiting = sentSinceHeard;
      sinceNanos = nowNanos;
      return false;
    }
    if (pinged || nowNanos - sinceNanos < silenceNanos / 2) {
      return false;
    }
    pinged = true;
    sinceNanos = nowNanos;
    return true;
  }

  boolean isSilent(long nowNanos) {
    return pinged && nowNanos - sinceNanos > silenceNanos;
  }
}
