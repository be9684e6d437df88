package io.ringleader.internal.protocol;

import java.util.List;

/** The timings that derive from the failure timeout. */
public record Timing(long timeoutNanos) {
  /** A deadline that does not come. */
  public static final long NEVER = Long.MAX_VALUE;

  /** The time of something that has not happened; safe to add a duration to. */
  static final long LONG_AGO = Long.MIN_VALUE / 2;

  /** The time between heartbeats, which is also how long an answer may take. */
  public long intervalNanos() {
    return timeoutNanos / 8;
  }

  long intervals(int count) {
    return count * intervalNanos();
  }

  /** While a new failure timeout is rolled out, a leader keeps the pace of the least patient. */
  Timing fastestWith(List<Peer> peers) {
    Timing fastest = this;
    for (Peer peer : peers) {
      if (peer.card().timing().timeoutNanos < fastest.timeoutNanos) {
        fastest = peer.card().timing();
      }
    }
    return fastest;
  }

  /** Heartbeats keep to one grid, so that those of all elections share a frame. */
  long nextBeatAfter(long now) {
    return (now / intervalNanos() + 1) * intervalNanos();
  }

  /** How much of a promise its holder may count on, when clock rates differ by up to 5%. */
  static long lessDriftMargin(long promiseNanos) {
    return promiseNanos - promiseNanos / 20;
  }
}
