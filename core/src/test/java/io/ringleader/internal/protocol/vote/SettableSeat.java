package io.ringleader.internal.protocol.vote;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.ringleader.internal.protocol.Fixture;
import io.ringleader.internal.protocol.message.Timing;
import java.util.ArrayList;
import java.util.List;

/** A mandate whose state a test sets, and which records the promises made under it. */
final class SettableSeat implements Mandate {
  final int number;
  final List<String> promises = new ArrayList<>();
  long ceiling = 100;
  long lastsNanos = Timing.NEVER;
  boolean rests;
  boolean sitsOut;
  boolean storeFails;

  SettableSeat(int number) {
    this.number = number;
  }

  @Override
  public boolean isSuspended() {
    return rests;
  }

  @Override
  public boolean answersRequests() {
    return !rests;
  }

  @Override
  public boolean isSittingOut() {
    return sitsOut;
  }

  @Override
  public long sitsOutUntil() {
    return sitsOut ? Fixture.TIMEOUT : 0;
  }

  @Override
  public long floor() {
    return 0;
  }

  @Override
  public boolean covers(long term) {
    return term <= ceiling;
  }

  @Override
  public boolean hasHeadroomFor(long term) {
    return covers(term);
  }

  @Override
  public void startCovering(long term) {}

  @Override
  public boolean isRecordingFailing() {
    return storeFails;
  }

  @Override
  public long longestPromiseNanos() {
    return lastsNanos;
  }

  @Override
  public void notePromise(long term, long until) {
    promises.add(term + " until " + NANOSECONDS.toMillis(until));
  }

  @Override
  public int seatNumber() {
    return number;
  }
}
