package io.ringleader.internal.protocol;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The line above which this voter has granted nothing, in any election. It is written a little
 * ahead of the terms, so that one write serves many elections and can start before the vote.
 */
final class TermReserve {
  private final Context context;
  private final boolean hasDisk;
  private long floor;
  private boolean floorIsFinal;
  private long unshadowedAt;
  private long durable;
  private long requested;
  private boolean writing;
  private long writeStartedAt;
  private @Nullable String failure;
  private long retryAt;

  /** The stored ceiling is null without a state directory. */
  TermReserve(Context context, @Nullable Long storedCeiling) {
    this.context = context;
    this.hasDisk = storedCeiling != null;
    this.durable = storedCeiling == null ? 0 : storedCeiling;
    this.requested = durable;
    this.floor = durable;
  }

  /** A restarted voter has forgotten its promises, so it lets them run out. */
  long sitsOutUntil() {
    return unshadowedAt + context.timing.timeoutNanos();
  }

  /** Returns the highest term that an earlier run under this name may have granted. */
  long floor() {
    return floor;
  }

  boolean covers(long term) {
    return !hasDisk || term <= durable;
  }

  /** Returns why the disk cannot be relied on, or null. */
  @Nullable String failure() {
    boolean hangs = writing && context.now - writeStartedAt > context.timing.timeoutNanos();
    return hangs && failure == null ? "a write has not returned within failureTimeout" : failure;
  }

  void reserve(long term) {
    if (hasDisk && term > requested) {
      // Less than the sit-out, so that a restart does not push terms ahead of the wall clocks.
      requested = term + TimeUnit.NANOSECONDS.toMillis(context.timing.intervals(4));
      write();
    }
  }

  void persisted(long ceiling) {
    writing = false;
    failure = null;
    durable = Math.max(durable, ceiling);
  }

  void persistFailed(String why) {
    writing = false;
    failure = why;
    retryAt = context.afterIntervals(4);
  }

  /** Returns whether the voter's position has changed: its sit-out has begun anew or ended. */
  boolean update(Membership membership) {
    if (membership.unshadowedAt() != unshadowedAt) {
      unshadowedAt = membership.unshadowedAt();
      floorIsFinal = false;
    }
    if (floorIsFinal || context.now < sitsOutUntil()) {
      return false;
    }
    floorIsFinal = true;
    floor = Math.max(floor, context.wallMillis - 1);
    return true;
  }

  boolean isSittingOut(Membership membership) {
    return !floorIsFinal || membership.unshadowedAt() != unshadowedAt;
  }

  long advance() {
    write();
    return floorIsFinal ? Timing.NEVER : sitsOutUntil();
  }

  private void write() {
    if (!writing && requested > durable && context.now >= retryAt) {
      writing = true;
      writeStartedAt = context.now;
      context.outbox.persist(requested);
    }
  }
}
