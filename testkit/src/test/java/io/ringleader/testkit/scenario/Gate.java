package io.ringleader.testkit.scenario;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CountDownLatch;

/** Holds the application's code, deaf to interrupts, until the test opens it. */
final class Gate {
  private final CountDownLatch latch = new CountDownLatch(1);

  void pass() {
    Uninterruptibles.awaitUninterruptibly(latch);
  }

  void open() {
    latch.countDown();
  }
}
