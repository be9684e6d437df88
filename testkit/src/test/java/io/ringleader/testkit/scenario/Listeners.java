package io.ringleader.testkit.scenario;

import io.ringleader.Leadership;
import io.ringleader.RevocationReason;
import java.util.function.Consumer;

/** Listeners that act on one callback. */
final class Listeners {
  private Listeners() {}

  static Recorder onElected(Consumer<Leadership> action) {
    return new Recorder() {
      @Override
      public void onElected(Leadership leadership) {
        super.onElected(leadership);
        action.accept(leadership);
      }
    };
  }

  static Recorder onRevoked(Runnable action) {
    return new Recorder() {
      @Override
      public void onRevoked(Leadership leadership, RevocationReason reason) {
        super.onRevoked(leadership, reason);
        action.run();
      }
    };
  }
}
