package io.ringleader.spring;

import io.ringleader.Election;
import io.ringleader.LeaderChange;
import io.ringleader.LeaderListener;
import io.ringleader.LeaderTask;
import io.ringleader.Leadership;
import io.ringleader.RevocationReason;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Admits calls while this member leads one election, and drains them when the term ends.
 *
 * <p>A task stands in for the calls: it is interrupted promptly even if a listener blocks, and the
 * hand-over waits for it. A term can end before its tasks start, and then {@code onRevoked} does
 * the draining.
 */
final class Gate implements LeaderListener, LeaderTask {
  private final Election election;
  private final List<LeaderCall> running = new ArrayList<>();
  private @Nullable Leadership watched;

  Gate(Election election) {
    this.election = election;
  }

  /** Returns null unless this member leads. The lock makes sure that a drain sees the call. */
  synchronized @Nullable LeaderCall enter() {
    LeaderCall call = election.leadership().map(LeaderCall::begin).orElse(null);
    if (call != null) {
      running.add(call);
    }
    return call;
  }

  void leave(LeaderCall call) {
    call.finish();
    synchronized (this) {
      running.remove(call);
      if (!call.leadership().isValid()) {
        notifyAll();
      }
    }
  }

  @Override
  public void run(Leadership leadership) {
    synchronized (this) {
      watched = leadership;
      while (leadership.isValid()) {
        awaitChange();
      }
    }
    drain();
  }

  @Override
  public void onLeaderChanged(LeaderChange change) {}

  @Override
  public void onRevoked(Leadership leadership, RevocationReason reason) {
    synchronized (this) {
      if (leadership.equals(watched)) {
        return;
      }
    }
    drain();
  }

  private void drain() {
    // Not under the lock: an interrupt closes the channel that its thread is on, which can block.
    overdue().forEach(LeaderCall::interrupt);
    synchronized (this) {
      while (!overdue().isEmpty()) {
        awaitChange();
      }
    }
  }

  private synchronized List<LeaderCall> overdue() {
    return running.stream().filter(call -> !call.leadership().isValid()).toList();
  }

  @SuppressWarnings("WaitNotInLoop") // Both callers loop.
  private void awaitChange() {
    try {
      wait();
    } catch (InterruptedException termEnded) {
      // The caller looks again.
    }
  }
}
